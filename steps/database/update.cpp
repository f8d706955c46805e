#include "steps/database/keyed_writer.hpp"

namespace lather {
namespace {

struct Options : KeyedWriterOptions {
    bool skips_lookup = false;
    bool ignores_missing = false;
    std::string found_field;

    void describe(Spec& spec) {
        KeyedWriterOptions::describe(spec);
        describe_values(spec, false);
        spec.flag("skip_lookup", skips_lookup, "Updates without looking first, so a missing key goes unnoticed.");
        spec.flag("error_ignored", ignores_missing, "A key that is not in the table does not fail its row.");
        spec.text("ignore_flag_field", found_field, "A field to add, which says whether the key was found.");
    }
};

class Update final : public KeyedWriter {
public:
    Update(const Options& options, Binding& binding)
        : KeyedWriter(options, binding,
                      options.found_field.empty() ? Schema() : Schema({{options.found_field, Type::Boolean}})),
          request_(options.skips_lookup      ? Request::Update
                   : options.ignores_missing ? Request::UpdateIfPresent
                                             : Request::UpdateExisting) {
        if (options.values.empty()) {
            throw Error("no columns to update are listed");
        }
    }

private:
    std::vector<Request> requests(const Batch& rows) const override { return std::vector(rows.rows(), request_); }

    Request request_;
};

} // namespace

StepType update_type() {
    return step_type<Update, Options>({
        .id = "Update",
        .title = "Update",
        .summary = "Updates the table's rows that match each row's key.",
        .notes = "A row whose values equal the stored ones sends no update. Batches work as in Insert / update.",
        .error_code = "UPD001",
    });
}

} // namespace lather
