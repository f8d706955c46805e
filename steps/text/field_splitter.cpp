#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/data/keys.hpp"
#include "engine/step/step.hpp"
#include "steps/common/required.hpp"
#include "steps/common/text_field.hpp"
#include "steps/text/piece.hpp"

#include <algorithm>

namespace lather {
namespace {

constexpr std::size_t npos = std::string_view::npos;

struct Part {
    PieceOptions piece;
    std::string id;
    bool removes_id = false;

    void describe(Spec& spec) {
        piece.describe(spec);
        spec.text("id", id, "What the part starts with. If the first field has none, parts are taken by position.");
        spec.flag("idrem", removes_id, "Takes the id off the value.");
    }
};

struct Options {
    std::string field;
    std::string delimiter;
    std::string enclosure;
    std::vector<Part> parts;

    void describe(Spec& spec) {
        spec.field("splitfield", field, "The String field to split.");
        spec.expanded("delimiter", delimiter, "The text between the parts.");
        spec.expanded("enclosure", enclosure, "A quote: a delimiter between two of them is part of the text.");
        spec.list("fields/field", parts, "The fields that take its place.");
    }
};

class FieldSplitter final : public MapStep {
public:
    FieldSplitter(const Options& options, Binding& binding)
        : options_(options), source_(TextField::string(binding, options.field)),
          by_id_(!options.parts.empty() && !options.parts.front().id.empty()),
          removes_enclosure_(!options.enclosure.empty() &&
                             binding.variables().is_on("KETTLE_SPLIT_FIELDS_REMOVE_ENCLOSURE")) {
        required(options.delimiter, "the delimiter");
        if (options.parts.empty()) {
            throw Error("no fields are given to split " + in_quotes(options.field) + " into");
        }
        // The new fields are added last, so that one of them is renamed in a clash, and then put in their place.
        Schema fields = binding.input();
        fields.remove(source_.index());
        order_ = all_indexes(fields);
        for (const Part& part : options.parts) {
            const std::size_t place = source_.index() + parsers_.size();
            const Field& field = parsers_.emplace_back(part.piece, binding.conventions()).field();
            order_.insert(order_.begin() + static_cast<std::ptrdiff_t>(place), fields.add(field));
        }
        binding.set_output(fields.select(order_));
    }

    Batch map(const Batch& batch, Faults& faults) const override {
        const Column texts = source_(batch);
        std::vector<ColumnBuilder> pieces;
        for (std::size_t i = 0; i < parsers_.size(); ++i) {
            pieces.emplace_back(Type::String, batch.rows()).keep_alive(texts);
        }
        std::vector<std::string_view> parts;
        for (std::size_t row = 0; row < batch.rows(); ++row) {
            if (!split(texts.texts()[row], parts)) {
                faults.push_back({row, options_.field, "a quote is never closed in " + in_quotes(texts.texts()[row])});
            }
            for (std::size_t i = 0; i < parsers_.size(); ++i) {
                parsers_[i].append(pieces[i], by_id_             ? part_with_id(parts, options_.parts[i])
                                              : i < parts.size() ? std::optional(parts[i])
                                                                 : std::nullopt);
            }
        }
        std::vector<Column> columns = batch.columns();
        columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(source_.index()));
        for (std::size_t i = 0; i < parsers_.size(); ++i) {
            columns.push_back(parsers_[i].parse(pieces[i].finish(), faults));
        }
        return Batch(std::move(columns), batch.rows()).select(order_);
    }

private:
    /// Finds as many parts as are needed. False if one of them opens a quote that never closes.
    bool split(std::string_view text, std::vector<std::string_view>& parts) const {
        parts.clear();
        while (!text.empty() && (by_id_ || parts.size() < parsers_.size())) {
            std::size_t end = options_.enclosure.empty() ? npos : end_outside_quotes(text);
            if (end == npos) {
                if (!options_.enclosure.empty() && text.starts_with(options_.enclosure)) {
                    return false;
                }
                end = std::min(text.find(options_.delimiter), text.size());
            }
            parts.push_back(removes_enclosure_ ? unquoted(text.substr(0, end)) : text.substr(0, end));
            text.remove_prefix(std::min(end + options_.delimiter.size(), text.size()));
        }
        return true;
    }

    /// Where the first part ends, or npos if a quote in it has no partner.
    std::size_t end_outside_quotes(std::string_view text) const {
        const std::string_view quote = options_.enclosure;
        std::size_t end = 0;
        for (std::size_t from = 0;;) {
            end = end > from ? end : std::min(text.find(options_.delimiter, from), text.size());
            const std::size_t opening = text.substr(0, end).find(quote, from);
            if (opening == npos) {
                return end;
            }
            const std::size_t closing = text.find(quote, opening + quote.size());
            if (closing == npos) {
                return npos;
            }
            from = closing + quote.size();
        }
    }

    std::string_view unquoted(std::string_view part) const {
        const std::string_view quote = options_.enclosure;
        const std::string_view core = trimmed(part);
        const bool quoted = core.size() >= 2 * quote.size() && core.starts_with(quote) && core.ends_with(quote);
        return quoted ? core.substr(quote.size(), core.size() - 2 * quote.size()) : part;
    }

    static std::optional<std::string_view> part_with_id(std::span<const std::string_view> parts, const Part& wanted) {
        const auto found =
            std::ranges::find_if(parts, [&](std::string_view part) { return part.starts_with(wanted.id); });
        return found == parts.end() ? std::nullopt
                                    : std::optional(found->substr(wanted.removes_id ? wanted.id.size() : 0));
    }

    const Options& options_;
    TextField source_;
    bool by_id_;
    bool removes_enclosure_;
    std::vector<PieceParser> parsers_;
    std::vector<std::size_t> order_;
};

} // namespace

StepType field_splitter_type() {
    return step_type<FieldSplitter, Options>({
        .id = "FieldSplitter",
        .title = "Split fields",
        .summary = "Replaces a field by the parts of its text.",
        .notes =
            "Missing parts are null, and parts beyond the last field are left out. Quotes stay in the value, unless "
            "they surround it and `KETTLE_SPLIT_FIELDS_REMOVE_ENCLOSURE` is true. A lone quote within a part is "
            "text; one that starts a part fails the row.",
    });
}

} // namespace lather
