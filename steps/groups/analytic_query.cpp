#include "engine/base/text.hpp"
#include "engine/data/memory.hpp"
#include "engine/data/neighbours.hpp"
#include "engine/step/step.hpp"
#include "steps/groups/sorted_input.hpp"

#include <fmt/core.h>

namespace lather {
namespace {

struct Peek {
    enum class Direction { Lead, Lag };

    std::string name;
    std::string subject;
    Direction direction = Direction::Lead;
    int distance = 1;

    void describe(Spec& spec) {
        spec.text("aggregate", name, "The new field's name.");
        spec.field("subject", subject, "The field whose value is fetched.");
        spec.choice("type", direction, {{"LEAD", Direction::Lead}, {"LAG", Direction::Lag}},
                    "LEAD looks at a later row, and LAG at an earlier one.");
        spec.integer("valuefield", distance, "How many rows away.");
    }
};

struct Options {
    std::vector<std::string> keys;
    std::vector<Peek> peeks;

    void describe(Spec& spec) {
        spec.texts("group/field", "name", keys, "The fields that make a group. With none, all rows are one group.",
                   Spec::Kind::Field);
        spec.list("fields/field", peeks, "The values to fetch.");
    }
};

class AnalyticQuery final : public BatchStep {
public:
    AnalyticQuery(const Options& options, Binding& binding)
        : neighbours_({binding.input(), binding.input().indexes_of(options.keys), binding.conventions()}),
          reservation_(binding.memory()) {
        const Schema& input = binding.input();
        warn_unless_sorted(binding, input, input.indexes_of(options.keys));
        Schema output = input;
        for (const Peek& peek : options.peeks) {
            if (peek.distance < 0) {
                throw Error(fmt::format("{} looks {} rows away, but that must not be negative", in_quotes(peek.name),
                                        peek.distance));
            }
            const bool leads = peek.direction == Peek::Direction::Lead;
            std::size_t& reach = leads ? ahead_ : behind_;
            reach = std::max<std::size_t>(reach, peek.distance);
            fetches_.push_back({input.index_of(peek.subject), leads ? peek.distance : -peek.distance});
            Field field = input[fetches_.back().column];
            field.name = peek.name;
            field.ordering.sorted = false;
            output.add(std::move(field));
        }
        binding.set_output(std::move(output));
    }

    void process(const Batch& batch, Context& context) override {
        for (const RowIndex start : neighbours_.starts(batch)) {
            starts_.push_back(rows_ + start);
        }
        parts_.push_back(batch);
        rows_ += batch.rows();
        // The rows that stay are copied, so enough must leave to make that worth while.
        if (rows_ > passed_ + 2 * ahead_ + behind_) {
            pass_until(rows_ - ahead_, context);
        }
    }

    void finish(Context& context) override {
        if (rows_ > passed_) {
            pass_until(rows_, context);
        }
    }

private:
    struct Fetch {
        std::size_t column;
        std::int64_t offset;
    };

    void pass_until(std::size_t end, Context& context) {
        const Batch window = Batch::concatenated(parts_);
        Batch output = window.slice(passed_, end - passed_);
        for (const Fetch& fetch : fetches_) {
            output.add(window[fetch.column].take(sources(end, fetch.offset)));
        }
        context.emit(output);

        const std::size_t dropped = end - std::min(end, behind_);
        parts_ = {window.slice(dropped, rows_ - dropped).compacted()};
        reservation_.resize(parts_.front().bytes());
        rows_ -= dropped;
        passed_ = end - dropped;
        std::erase_if(starts_, [&](std::size_t start) { return start < dropped; });
        for (std::size_t& start : starts_) {
            start -= dropped;
        }
    }

    /// For each row until `end`, the row at that offset if it is in the same group.
    RowList sources(std::size_t end, std::int64_t offset) const {
        RowList rows(end - passed_);
        std::size_t next = 0;
        for (std::size_t row = passed_; row < end; ++row) {
            while (next < starts_.size() && starts_[next] <= row) {
                ++next;
            }
            const std::size_t source = row + offset; // wraps around to a huge number before the first row
            const bool in_group = source >= (next == 0 ? 0 : starts_[next - 1]) &&
                                  source < (next == starts_.size() ? rows_ : starts_[next]);
            rows[row - passed_] = in_group ? source : no_row;
        }
        return rows;
    }

    Neighbours neighbours_;
    std::vector<Fetch> fetches_;
    std::size_t ahead_ = 0;
    std::size_t behind_ = 0;
    Reservation reservation_;
    // The window: rows already passed on that a LAG may still need, then those that wait.
    std::vector<Batch> parts_;
    std::vector<std::size_t> starts_;
    std::size_t rows_ = 0;
    std::size_t passed_ = 0;
};

} // namespace

StepType analytic_query_type() {
    return step_type<AnalyticQuery, Options>({
        .id = "AnalyticQuery",
        .title = "Analytic query",
        .summary = "Adds values from earlier or later rows of the same group.",
        .notes =
            R"(Groups are runs of neighbouring rows, and a value from beyond the group is null. A group may have any
size, but the rows within reach stay in memory.)",
    });
}

} // namespace lather
