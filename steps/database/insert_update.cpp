#include "steps/database/keyed_writer.hpp"

namespace lather {
namespace {

struct Options : KeyedWriterOptions {
    bool only_inserts = false;

    void describe(Spec& spec) {
        KeyedWriterOptions::describe(spec);
        describe_values(spec, true);
        spec.flag("update_bypassed", only_inserts, "Leaves the rows that are found as they are.");
    }
};

class InsertUpdate final : public KeyedWriter {
public:
    InsertUpdate(const Options& options, Binding& binding)
        : KeyedWriter(options, binding), request_(options.only_inserts ? Request::InsertIfMissing : Request::Upsert) {}

private:
    std::vector<Request> requests(const Batch& rows) const override { return std::vector(rows.rows(), request_); }

    Request request_;
};

} // namespace

StepType insert_update_type() {
    return step_type<InsertUpdate, Options>({
        .id = "InsertUpdate",
        .title = "Insert / update",
        .summary = "Inserts each row whose key is not in the table, and updates the others where a value differs.",
        .notes = "A batch is looked up, inserted and updated as a set, with the result of going row by row: a key "
                 "that comes twice is inserted and then updated. It needs no unique index. It does go row by row "
                 "where the table has triggers, no key is compared with `=`, or a key's column is not written from "
                 "the key's field.",
        .error_code = "ISU001",
    });
}

} // namespace lather
