#include "engine/base/text.hpp"
#include "engine/data/map_text.hpp"
#include "engine/step/step.hpp"
#include "engine/value/strings.hpp"
#include "steps/common/text_field.hpp"

#include <algorithm>

namespace lather {
namespace {

struct Cut {
    std::string field;
    std::string new_field;
    int from = 0;
    int to = 0;

    void describe(Spec& spec) {
        spec.field("in_stream_name", field, "The String field to cut.");
        spec.expanded("out_stream_name", new_field, "A new field for the result. With none, the field is changed.");
        spec.integer("cut_from", from, "How many characters to skip; below 0, how many to skip at the end.");
        spec.integer("cut_to", to, "Where the piece ends; below 0, how far from the end it starts.");
    }

    /// Kettle cuts nothing where the two count from different ends.
    bool has_mixed_signs() const { return (from > 0 && to < 0) || (from < 0 && to >= 0); }

    std::optional<std::string_view> operator()(std::string_view text, std::string& /*buffer*/) const {
        if (text.empty() || has_mixed_signs() || (from == 0 && to == 0)) {
            return text;
        }
        if (to >= 0) {
            const std::string_view piece = utf16_substring(text, from, to);
            const bool outside = to < from || (piece.empty() && static_cast<std::size_t>(from) > utf16_length(text));
            return outside ? std::nullopt : std::optional(piece);
        }
        const auto length = static_cast<std::int64_t>(utf16_length(text));
        if (from < to || from < -length) {
            return std::nullopt;
        }
        return utf16_substring(text, std::max<std::int64_t>(length + to, 0), length + from);
    }
};

struct Options {
    std::vector<Cut> cuts;

    void describe(Spec& spec) { spec.list("fields/field", cuts, "The pieces to cut out."); }
};

class StringCut final : public MapStep {
public:
    StringCut(const Options& options, Binding& binding) {
        constexpr int new_field_length = 100;
        Schema output = binding.input();
        for (const Cut& cut : options.cuts) {
            const TextField source = TextField::string(binding, cut.field);
            jobs_.push_back({source, &cut, source.result_index(output, cut.new_field, new_field_length)});
            if (cut.has_mixed_signs()) {
                binding.warn("the positions for " + in_quotes(cut.field) +
                             " count from different ends, so nothing is cut");
            }
        }
        binding.set_output(std::move(output));
    }

    Batch map(const Batch& batch, Faults& /*faults*/) const override {
        Batch output = batch;
        for (const Job& job : jobs_) {
            output.set(job.result, map_text(job.source(batch), *job.cut));
        }
        return output;
    }

private:
    struct Job {
        TextField source;
        const Cut* cut;
        std::size_t result;
    };

    std::vector<Job> jobs_;
};

} // namespace

StepType string_cut_type() {
    return step_type<StringCut, Options>({
        .id = "StringCut",
        .title = "Strings cut",
        .summary = "Cuts a piece out of a text, by position.",
        .notes = "From 2 to 4, `abcdef` gives `cd`; from 0 to -2, `ef`; from -1 to -3, `de`. A piece that starts past "
                 "the end, or ends before it starts, is null. As in Java, a character beyond U+FFFF counts as two; it "
                 "is never split, but goes to the piece that holds its second half.",
        .error_code = "StringCut001",
    });
}

} // namespace lather
