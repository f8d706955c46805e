#include "steps/database/scripts.hpp"

#include "engine/database/sql_text.hpp"
#include "engine/value/default_masks.hpp"

#include <algorithm>

namespace lather {

void CountFields::describe(Spec& spec) {
    spec.text("update_field", updated, "A field to add, for the number of rows updated.");
    spec.text("insert_field", inserted, "The same for rows inserted.");
    spec.text("delete_field", deleted, "The same for rows deleted.");
    spec.text("read_field", read, "The same for rows that a script's queries gave.");
}

Schema CountFields::layout(const Conventions& conventions) const {
    constexpr int usual_length = 10;
    Schema fields;
    for (const std::string& name : {updated, inserted, deleted, read}) {
        if (!name.empty()) {
            fields.add(made_field(name, Type::Integer, conventions, usual_length, 0));
        }
    }
    return fields;
}

void ChangeCounts::run(Database& database, std::string_view script, bool as_one, std::size_t row) {
    const DatabaseKind kind = database.dialect().kind();
    for (const std::string_view statement : as_one ? std::vector{script} : split_statements(script, kind)) {
        const std::string keyword = first_keyword(statement, kind);
        if (keyword == "SELECT" && !as_one) {
            const std::unique_ptr<Cursor> cursor = database.query(statement);
            for (std::size_t index = 0; index < cursor->schema().size(); ++index) {
                cursor->read_as(index, {.type = Type::Binary});
            }
            constexpr std::size_t rows_at_once = 4096;
            while (const std::optional<Batch> rows = cursor->next(rows_at_once)) {
                read_[row] += static_cast<std::int64_t>(rows->rows());
            }
        } else if (!keyword.empty() || !as_one) {
            add(keyword, row, database.execute(statement));
        }
    }
}

void ChangeCounts::add(std::string_view keyword, std::size_t row, std::int64_t count) {
    updated_[row] += keyword == "UPDATE" ? count : 0;
    inserted_[row] += keyword == "INSERT" ? count : 0;
    deleted_[row] += keyword == "DELETE" ? count : 0;
}

Batch ChangeCounts::values(const CountFields& fields) const {
    Batch batch(updated_.size());
    for (const auto& [name, counts] : {std::pair(&fields.updated, &updated_),
                                       {&fields.inserted, &inserted_},
                                       {&fields.deleted, &deleted_},
                                       {&fields.read, &read_}}) {
        if (!name->empty()) {
            batch.add(Column(Type::Integer, *counts));
        }
    }
    return batch;
}

bool only_changes_rows(std::string_view script, DatabaseKind kind) {
    return std::ranges::all_of(split_statements(script, kind), [&](std::string_view statement) {
        return is_row_change(first_keyword(statement, kind));
    });
}

} // namespace lather
