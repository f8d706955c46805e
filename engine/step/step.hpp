// The API that steps are written on. A step is one class in one file, with one object for each copy:
//
//   constructor   binds: (const Options&, Binding&) resolves names and types, and touches nothing outside
//   start         opens files and connections; all steps start in parallel, and if one fails none runs
//   run           moves rows, on a thread of its own
//   commit        makes outside changes final, once every step has run without an error
//   destructor    lets go, and undoes whatever was not committed
//
// The calls never overlap, so a step needs no lock. A step fails by throwing Error; the engine adds file and step.
#pragma once

#include "engine/step/binding.hpp"
#include "engine/step/context.hpp"
#include "engine/step/spec.hpp"

namespace lather {

/// The general shape, for sources and for steps that choose which input to read.
class Step {
public:
    Step() = default;
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    virtual ~Step();

    virtual void start(Context& /*context*/) {}
    /// After Binding::defer_output: the output layout, asked for once the steps bound so far have started.
    /// If even that is too early, give nothing and call Context::announce_output later.
    virtual std::optional<Schema> discover(Context& /*context*/) { return std::nullopt; }
    /// Input that is still unread on return is drained by the engine.
    virtual void run(Context& context) = 0;
    virtual void commit(Context& /*context*/) {}
};

/// The shape that is handed each batch of the main input: for filters, sinks and steps that accumulate.
class BatchStep : public Step {
public:
    virtual void process(const Batch& batch, Context& context) = 0;
    /// After the last batch.
    virtual void finish(Context& /*context*/) {}

    void run(Context& context) override;
};

/// The shape that gives one row for each row and remembers nothing, so the engine may run it anywhere.
class MapStep : public BatchStep {
public:
    virtual Batch map(const Batch& batch, Faults& faults) const = 0;

    void process(const Batch& batch, Context& context) final;
};

/// What the reference says of a step type. The texts are literals.
struct StepInfo {
    std::string_view id;    ///< as in <type>; other ids of the same step follow after "|"
    std::string_view title; ///< as Spoon shows it
    std::string_view summary;
    std::string_view notes;      ///< rules and limits that the options do not show, in Markdown
    std::string_view error_code; ///< on the error hop, for faults that have none
};

/// A step's options as loaded from a file, ready to be bound.
class StepOptions {
public:
    virtual ~StepOptions() = default;
    virtual void describe(Spec& spec) = 0;
    virtual std::unique_ptr<Step> bind(Binding& binding) const = 0;
};

struct StepType {
    StepInfo info;
    std::unique_ptr<StepOptions> (*make_options)() = nullptr;
};

/// The type of a class that has a constructor (const Options&, Binding&). The options outlive the step.
template <class Class, class Options> StepType step_type(const StepInfo& info) {
    struct Loaded final : StepOptions {
        Options options;

        void describe(Spec& spec) override { options.describe(spec); }
        std::unique_ptr<Step> bind(Binding& binding) const override {
            return std::unique_ptr<Step>(new Class(options, binding));
        }
    };
    return {info, [] { return std::unique_ptr<StepOptions>(new Loaded()); }};
}

/// For a step that has no options.
struct NoOptions {
    void describe(Spec& /*spec*/) {}
};

} // namespace lather
