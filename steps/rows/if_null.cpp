#include "engine/base/error.hpp"
#include "engine/function/nulls.hpp"
#include "steps/rows/substitute.hpp"

namespace lather {
namespace {

struct ByField : SubstituteOptions {
    std::string name;

    void describe(Spec& spec) {
        spec.field("name", name, "The field.");
        spec.expanded("value", text, "What replaces null.");
        spec.expanded("mask", mask, "The mask of the value; the field's own if empty.");
        spec.flag("set_empty_string", empty_string, "Whether the empty text replaces null instead.");
    }
};

struct ByType : SubstituteOptions {
    Type type = Type::None;

    void describe(Spec& spec) {
        spec.type("name", type, "The type.");
        spec.expanded("value", text, "What replaces null.");
        spec.expanded("mask", mask, "The mask of the value; each field's own if empty.");
        spec.flag("set_type_empty_string", empty_string, "Whether the empty text replaces null instead.");
    }
};

struct Options {
    SubstituteOptions all;
    bool by_field = false;
    bool by_type = false;
    std::vector<ByField> fields;
    std::vector<ByType> types;

    void describe(Spec& spec) {
        spec.expanded("replaceAllByValue", all.text, "What replaces null in every field, unless some are chosen.");
        spec.expanded("replaceAllMask", all.mask, "The mask of that value in date fields.");
        spec.flag("setEmptyStringAll", all.empty_string,
                  "Whether the empty text replaces null instead, but not in dates.");
        spec.flag("selectFields", by_field, "Whether fields are chosen by name.");
        spec.flag("selectValuesType", by_type, "Whether fields are chosen by type.");
        spec.list("fields/field", fields, "The fields chosen by name.");
        spec.list("valuetypes/valuetype", types, "The types chosen.");
    }

    /// For a step that does not choose by name. Nothing if fields of that type are left alone.
    std::optional<SubstituteOptions> for_type(Type type) const {
        if (!by_type) {
            return is_temporal(type) ? SubstituteOptions{all.text, all.mask}
                                     : SubstituteOptions{all.text, "", all.empty_string};
        }
        std::optional<SubstituteOptions> last;
        for (const ByType& each : types) {
            if (each.type == type) {
                last = each;
            }
        }
        return last;
    }
};

class IfNull final : public MapStep {
public:
    IfNull(const Options& options, Binding& binding) : environment_(binding) {
        const Schema& input = binding.input();
        if (options.by_field ? options.fields.empty() : options.by_type && options.types.empty()) {
            throw Error(options.by_field ? "no field is chosen" : "no type is chosen");
        }
        if (options.by_field) {
            for (const ByField& field : options.fields) {
                substitutes_.emplace_back(field, input, input.index_of(field.name), binding.conventions());
            }
            return;
        }
        for (std::size_t index = 0; index < input.size(); ++index) {
            if (const auto chosen = options.for_type(input[index].type)) {
                substitutes_.emplace_back(*chosen, input, index, binding.conventions());
            }
        }
    }

    Batch map(const Batch& batch, Faults& faults) const override {
        Batch output = batch;
        for (const Substitute& substitute : substitutes_) {
            const Column column = environment_.nulls_of(output[substitute.index()]);
            if (substitute.is_bad()) {
                for (const RowIndex row : rows_where(column.null_flags())) {
                    faults.push_back(substitute.fault_at(row));
                }
            }
            output.set(substitute.index(), first_not_null(column, substitute.value()));
        }
        return output;
    }

private:
    const Environment& environment_;
    std::vector<Substitute> substitutes_;
};

} // namespace

StepType if_null_type() {
    return step_type<IfNull, Options>({
        .id = "IfNull",
        .title = "If field value is null",
        .summary = "Replaces nulls by constants: in all fields, in some by name, or by type.",
        .notes = "A constant that does not fit a field's type fails only the rows where that field is null.",
        .error_code = "IFNULL001",
    });
}

} // namespace lather
