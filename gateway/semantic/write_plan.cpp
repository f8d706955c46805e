#include "gateway/semantic/write_plan.hpp"

#include "engine/value/iso.hpp"
#include "gateway/semantic/names.hpp"

#include <fmt/core.h>

namespace lather::gateway {
namespace {

void find_times_of_day(const Column& dates, const std::string& field, Faults& faults) {
    for (std::size_t row = 0; row < dates.size(); ++row) {
        if (const Value date = dates.at(row); has_time_of_day(date)) {
            faults.push_back(
                {row, field, iso::to_text(date, Type::Timestamp, Zone()) + " would lose its time in a DATE"});
        }
    }
}

bool shows_every_column(const ModelView& view) {
    std::vector<bool> shown(view.model().sources[0].columns.size());
    for (const ModelField* field : view.fields()) {
        if (field->stored) {
            shown[*field->stored] = true;
        }
    }
    return std::ranges::count(shown, false) == 0;
}

/// A refused update is explained with the stored row's values: by MySQL in quotes, by others in a second sentence.
std::string without_values(std::string message, DatabaseKind kind) {
    if (kind != DatabaseKind::MySQL) {
        return message.substr(0, message.find(". "));
    }
    const std::size_t first = message.find('\'');
    return first == std::string::npos ? message : message.replace(first, message.rfind('\'') + 1 - first, "...");
}

} // namespace

WritePlan::WritePlan(ModelView view, WriteMode mode, const std::vector<std::string>& columns,
                     const std::vector<std::string>& keys)
    : view_(std::move(view)), mode_(mode) {
    const Model& model = view_.model();
    if (!model.writable) {
        throw Error(
            fmt::format("model {} cannot be written to, because it has 'sql' or 'where'", in_quotes(model.name)));
    }
    if (mode == WriteMode::Replace && view_.fields().size() < model.fields.size()) {
        throw Refusal(Refusal::Reason::Forbidden, "replacing would erase fields that are hidden from this login");
    }
    target_.table = model.sources[0].relation;
    choose_columns(columns);
    if (mode == WriteMode::Upsert) {
        choose_keys(keys);
    } else {
        for (const ColumnInfo& column : model.sources[0].columns) {
            if (!column.nullable && !column.has_default &&
                !find_name(target_.columns, column.name, &ColumnInfo::name)) {
                throw Error(fmt::format("the column {} needs a value, and is not written", in_quotes(column.name)));
            }
        }
    }
    apply_row_limits();
}

void WritePlan::choose_columns(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        fields_.push_back(view_.fields()[index_of_name(view_.fields(), name, &Label::name, "field")]);
    }
    if (names.empty()) {
        fields_ = view_.fields();
    }
    std::vector<Field> layout;
    for (const ModelField* field : fields_) {
        if (!field->stored) {
            throw Error(in_quotes(field->name) + " is calculated or joined, so it cannot be written");
        }
        const ColumnInfo& column = view_.model().sources[0].columns[*field->stored];
        if (std::ranges::count(target_.columns, column.name, &ColumnInfo::name) > 0) {
            throw Error(fmt::format("the column {} is written twice", in_quotes(column.name)));
        }
        target_.columns.push_back(column);
        layout.push_back(exact_field(field->column));
        // As a Date, a value would lose its last digits before anything could refuse them.
        layout.back().type = is_temporal(layout.back().type) ? Type::Timestamp : layout.back().type;
    }
    schema_ = Schema(std::move(layout));
}

void WritePlan::choose_keys(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        keys_.push_back(index_of_name(fields_, name, &Label::name, "written key field"));
    }
    for (std::size_t index = 0; names.empty() && index < fields_.size(); ++index) {
        if (target_.columns[index].key) {
            keys_.push_back(index);
        }
    }
    if (keys_.empty() || (names.empty() && keys_.size() < view_.model().sources[0].key.size())) {
        throw Error("an upsert needs key fields, or else all of the primary key among its columns");
    }
}

void WritePlan::apply_row_limits() {
    for (const auto& [field, filter] : view_.row_limits()) {
        const auto written = std::ranges::find(fields_, field);
        if (written == fields_.end()) {
            throw Refusal(Refusal::Reason::Forbidden,
                          fmt::format("this login's rows are limited by {}, so it must write that field",
                                      in_quotes(field->name)));
        }
        auto& [column, values] = allowed_.emplace_back(written - fields_.begin(), std::vector<Value>());
        for (const ModelQuery::Text& text : filter.values) {
            values.push_back(parse_column_value(text, field->column));
        }
    }
}

void WritePlan::check(const Batch& rows, Faults& faults) const {
    for (std::size_t index = 0; index < fields_.size(); ++index) {
        find_misfits(rows[index], fields_[index]->column, faults);
        if (fields_[index]->column.type == SqlType::Date) {
            find_times_of_day(rows[index], fields_[index]->name, faults);
        }
        // A model may declare more room than the table has.
        if (ColumnInfo stored = target_.columns[index]; stored.precision != fields_[index]->column.precision ||
                                                        stored.scale != fields_[index]->column.scale ||
                                                        stored.type == SqlType::Real) {
            stored.name = fields_[index]->name;
            find_misfits(rows[index], stored, faults);
        }
    }
    for (const auto& [column, values] : allowed_) {
        for (std::size_t row = 0; row < rows.rows(); ++row) {
            if (const Value value = rows[column].at(row); std::ranges::find(values, value) == values.end()) {
                faults.push_back({row, schema_[column].name,
                                  "this login may not write rows with " +
                                      in_quotes(iso::to_text(value, schema_[column].type, Zone()))});
            }
        }
    }
}

/// Whether the row rules let the caller see a row of the table, with the columns unqualified.
std::string WritePlan::visible(SqlTerms& terms, const Dialect& dialect) const {
    std::vector<std::string> tests;
    for (std::size_t index = 0; index < allowed_.size(); ++index) {
        const auto& [field, filter] = view_.row_limits()[index];
        const std::string column = dialect.quote(target_.columns[allowed_[index].first].name);
        tests.push_back(terms.search(column, field->column, filter));
    }
    return join(tests, " AND ");
}

void WritePlan::start(Database& database) const {
    if (mode_ == WriteMode::Replace) {
        SqlTerms terms(database.dialect());
        const std::string where = allowed_.empty() ? "" : " WHERE " + visible(terms, database.dialect());
        const BoundSql statement = terms.finish("DELETE FROM " + target_.table + where);
        database.execute(statement.sql, statement.values);
    }
}

void WritePlan::store(Database& database, const Batch& rows) const {
    if (mode_ != WriteMode::Upsert) {
        return database.insert(target_, rows);
    }
    for (std::size_t row = 0; !allowed_.empty() && row < rows.rows(); ++row) {
        refuse_hidden_match(database, rows, row);
    }
    try {
        database.upsert(target_, keys_, rows);
    } catch (const DatabaseError& error) {
        if (error.fatal || shows_every_column(view_)) {
            throw;
        }
        throw DatabaseError(without_values(error.what(), database.dialect().kind()));
    }
}

void WritePlan::refuse_hidden_match(Database& database, const Batch& rows, std::size_t row) const {
    SqlTerms terms(database.dialect());
    std::vector<std::string> tests{
        fmt::format("CASE WHEN {} THEN 1 ELSE 0 END = 0", visible(terms, database.dialect()))};
    for (const std::size_t key : keys_) {
        const ColumnInfo& column = fields_[key]->column;
        const std::string sql = terms.searchable(database.dialect().quote(target_.columns[key].name), column);
        tests.push_back(sql + (rows[key].is_null(row) ? " IS NULL" : " = " + terms.operand(rows[key].at(row), column)));
    }
    const BoundSql query = terms.finish(fmt::format("SELECT 1 FROM {} WHERE {}", target_.table, join(tests, " AND ")));
    if (!database.query(query.sql, query.values)->rest().empty()) {
        throw ValueError("its key belongs to a row that this login may not change");
    }
}

} // namespace lather::gateway
