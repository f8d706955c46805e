#include "engine/base/text.hpp"
#include "steps/database/keyed_writer.hpp"

namespace lather {
namespace {

struct Options : KeyedWriterOptions {
    std::string operation_field;
    std::string insert_word;
    std::string update_word;
    std::string delete_word;
    bool looks_up = false;
    bool table_in_field = false;
    std::string table_field;

    void describe(Spec& spec) {
        KeyedWriterOptions::describe(spec);
        describe_values(spec, true);
        spec.field("operation_order_field", operation_field, "The field that says what to do with each row.");
        spec.expanded("order_insert", insert_word, "Its value for an insert.");
        spec.expanded("order_update", update_word, "Its value for an update.");
        spec.expanded("order_delete", delete_word, "Its value for a delete.");
        spec.flag("perform_lookup", looks_up,
                  "Looks up each row that is not inserted: a missing key fails it, and equal values send no update.");
        spec.flag("tablename_in_field", table_in_field, "A field names each row's table.");
        spec.field("tablename_field", table_field, "That field.");
    }
};

class SynchronizeAfterMerge final : public KeyedWriter {
public:
    SynchronizeAfterMerge(const Options& options, Binding& binding)
        : KeyedWriter(options, binding, {}, options.table_in_field ? options.table_field : ""), options_(options),
          operation_(input().index_of(options.operation_field)),
          spell_(Converter::formatter(input()[operation_], binding.conventions())) {}

private:
    std::vector<Request> requests(const Batch& rows) const override {
        const Column words = spell_(rows[operation_]);
        std::vector<Request> wanted;
        wanted.reserve(rows.rows());
        for (const std::string_view word : words.texts()) {
            wanted.push_back(request_for(word));
        }
        return wanted;
    }

    Request request_for(std::string_view word) const {
        if (word.empty()) {
            throw ValueError("field " + in_quotes(options_.operation_field) + " says what to do, but is null");
        }
        if (word == options_.insert_word) {
            return Request::Insert;
        }
        if (word == options_.update_word) {
            return options_.looks_up ? Request::UpdateExisting : Request::Update;
        }
        if (word == options_.delete_word) {
            return options_.looks_up ? Request::DeleteExisting : Request::Delete;
        }
        return options_.looks_up ? Request::RequireExisting : Request::Nothing;
    }

    const Options& options_;
    std::size_t operation_;
    Converter spell_;
};

} // namespace

StepType synchronize_after_merge_type() {
    return step_type<SynchronizeAfterMerge, Options>({
        .id = "SynchronizeAfterMerge",
        .title = "Synchronize after merge",
        .summary = "Inserts, updates or deletes each row, as the flag of Merge rows says.",
        .notes = "A row with any other flag changes nothing. Batches work as in Insert / update.",
        .error_code = "SUYNC001",
    });
}

} // namespace lather
