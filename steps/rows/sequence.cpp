#include "engine/base/error.hpp"
#include "engine/base/text.hpp"
#include "engine/flow/host.hpp"
#include "engine/flow/scope.hpp"
#include "engine/value/default_masks.hpp"
#include "steps/database/chosen_step.hpp"
#include "steps/database/database_sequence.hpp"

#include <mutex>

namespace lather {
namespace {

struct Range {
    std::int64_t start = 1;
    std::int64_t increment = 1;
    std::int64_t limit = 999'999'999;

    bool operator==(const Range&) const = default;
};

struct Options {
    std::string field = "valuename";
    bool use_counter = true;
    std::string counter_name;
    Range range;
    DatabaseSequence database;

    Field added(const Binding& binding) const { return made_field(field, Type::Integer, binding.conventions(), -1, 0); }

    void describe(Spec& spec) {
        spec.text("valuename", field, "The field to add.");
        database.describe(spec);
        spec.flag("use_counter", use_counter, "Whether the run counts by itself.");
        spec.expanded("counter_name", counter_name,
                      "Steps that name the same counter share it. The field's name if empty.");
        spec.integer("start_at", range.start, "The first value.");
        spec.integer("increment_by", range.increment, "What is added each time; it may be negative.");
        spec.integer("max_value", range.limit, "Past this value the count starts again.");
    }
};

/// Shared by every copy of every step that names it.
class Counter {
public:
    /// False if it already counts otherwise.
    bool define(const Range& range) {
        const std::lock_guard lock(mutex_);
        if (!range_) {
            range_ = range;
            next_ = range.start;
        }
        return range_ == range;
    }

    std::vector<std::int64_t> take(std::size_t count, const Range& range) {
        const bool rises = range.increment > 0;
        const bool restarts = rises ? range.limit > range.start : range.limit < range.start;
        std::vector<std::int64_t> values(count);
        const std::lock_guard lock(mutex_);
        Int128 next = next_;
        for (std::int64_t& value : values) {
            value = static_cast<std::int64_t>(next);
            if (value != next) {
                throw Error("the count no longer fits an Integer's 64 bits");
            }
            next += range.increment;
            if (restarts && (rises ? next > range.limit : next < range.limit)) {
                next = range.start;
            }
        }
        next_ = next;
        return values;
    }

private:
    std::mutex mutex_;
    std::optional<Range> range_;
    Int128 next_ = 0;
};

class Sequence final : public BatchStep {
public:
    Sequence(const Options& options, Binding& binding) : range_(options.range) {
        if (!options.use_counter) {
            throw Error("neither a counter nor a database sequence is chosen");
        }
        const std::string& name = options.counter_name.empty() ? options.field : options.counter_name;
        // Each use of a mapping has counters of its own.
        counter_ = &binding.shared<Counter>(scope_of(binding).step_prefix + name);
        if (!counter_->define(range_)) {
            throw Error("another step has counter " + in_quotes(name) + " with another start, increment or maximum");
        }
        Schema schema = binding.input();
        schema.add(options.added(binding));
        binding.set_output(std::move(schema));
    }

    void process(const Batch& batch, Context& context) override {
        Batch output = batch;
        output.add(Column(Type::Integer, counter_->take(batch.rows(), range_)));
        context.emit(output);
    }

private:
    Range range_;
    Counter* counter_;
};

std::unique_ptr<Step> bind_sequence(const Options& options, Binding& binding) {
    return options.database.used ? options.database.bind(options.added(binding), binding)
                                 : std::make_unique<Sequence>(options, binding);
}

} // namespace

StepType sequence_type() {
    return chosen_step_type<Options, bind_sequence>({
        .id = "Sequence",
        .title = "Add sequence",
        .summary = "Adds a field that counts the rows.",
        .notes = "The copies of a step share its counter, so each value is given once.",
    });
}

} // namespace lather
