// What the steps and entries that run children see of the engine, beyond their Environment.
#pragma once

#include "engine/step/environment.hpp"

namespace lather {

class Scope;

class Host {
public:
    virtual ~Host() = default;

    /// The running transformation or job.
    virtual Scope& scope() const = 0;
};

/// Each Binding and Context is one.
class StepHost : public Host {
public:
    /// Nothing if no hop leads to the step.
    virtual std::optional<Target> find_target(std::string_view step) const = 0;
    /// While binding: gives one hop a layout of its own. It then gets only the rows of emit_apart.
    virtual void set_apart(Target target, Schema layout) = 0;
    /// Targets are numbered from 0.
    virtual std::size_t target_count() const = 0;
    virtual void emit_apart(Target target, const Batch& batch) = 0;
};

inline Scope& scope_of(const Environment& environment) {
    return dynamic_cast<const Host&>(environment).scope();
}

} // namespace lather
