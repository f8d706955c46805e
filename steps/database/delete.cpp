#include "steps/database/keyed_writer.hpp"

namespace lather {
namespace {

class Delete final : public KeyedWriter {
public:
    Delete(const KeyedWriterOptions& options, Binding& binding) : KeyedWriter(options, binding) {}

private:
    std::vector<Request> requests(const Batch& rows) const override {
        return std::vector(rows.rows(), Request::Delete);
    }
};

} // namespace

StepType delete_type() {
    return step_type<Delete, KeyedWriterOptions>({
        .id = "Delete",
        .title = "Delete",
        .summary = "Deletes the table's rows that match each row's key.",
        .notes = "A key that matches nothing is no error.",
        .error_code = "DEL001",
    });
}

} // namespace lather
