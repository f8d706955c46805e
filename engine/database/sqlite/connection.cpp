#include "engine/base/text.hpp"
#include "engine/database/catalogue.hpp"
#include "engine/database/drivers.hpp"
#include "engine/database/sql_text.hpp"
#include "engine/database/sqlite/statement.hpp"
#include "engine/value/civil.hpp"
#include "engine/value/decimal_math.hpp"
#include "engine/value/iso.hpp"

#include <fmt/core.h>

#include <unordered_map>

namespace lather {
namespace sqlite {
namespace {

/// Times are stored as the text that SQLite's own date functions give, which sorts as the times do.
void append_time_for(std::string& text, const CivilTime& time, SqlType column) {
    if (column == SqlType::Time) {
        iso::append_time(text, time);
    } else if (column == SqlType::Date && second_of_day(time) == 0 && time.nanos == 0) {
        iso::append_date(text, time);
    } else {
        iso::append_date_time(text, time, ' ');
    }
}

/// SQLite would turn such text into floating point without a word.
void check_digits_survive(const Column& texts) {
    for (const std::string_view text : texts.texts()) {
        if (const std::optional<Decimal> value = Decimal::parse(trimmed(text)); value && !exact_integer(*value)) {
            exact_double(*value);
        }
    }
}

class SqliteDatabase final : public Database {
public:
    SqliteDatabase(const ConnectionSettings& settings, const Zone& zone, const Cancellation& stop)
        : Database(settings, zone, stop) {
        if (settings.database.empty()) {
            throw Error("no database file is named");
        }
        const int access = settings.read_only     ? SQLITE_OPEN_READONLY
                           : settings.create_file ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE
                                                  : SQLITE_OPEN_READWRITE;
        sqlite3* opened = nullptr;
        const int status = sqlite3_open_v2(settings.database.c_str(), &opened, access | SQLITE_OPEN_NOMUTEX, nullptr);
        handle_.reset(opened);
        if (status != SQLITE_OK) {
            throw fatal_error(fmt::format("{}: {}", settings.database, sqlite3_errstr(status)));
        }
        constexpr int instructions_between_checks = 100'000;
        sqlite3_progress_handler(opened, instructions_between_checks, is_stopped, this);
        sqlite3_busy_handler(opened, wait_for_lock, this);
        for (const auto& [name, value] : settings.options) {
            apply_option(name, value);
        }
    }

    std::unique_ptr<Cursor> query_each(std::string_view sql, const Batch& parameters, TypeRules rules) override {
        return open_cursor(prepared(sql), parameters, rules);
    }

    std::optional<std::vector<ColumnInfo>> foresee(std::string_view sql, const Batch& /*parameters*/) override {
        const Statement statement(handle_.get(), *this, sql);
        std::vector<ColumnInfo> columns;
        for (int index = 0; index < sqlite3_column_count(statement.handle()); ++index) {
            const char* const declared = sqlite3_column_decltype(statement.handle(), index);
            // Only its values tell the type of an expression.
            if (declared == nullptr && sqlite3_stmt_readonly(statement.handle()) != 0) {
                return std::nullopt;
            }
            columns.push_back(
                declared_column(sqlite3_column_name(statement.handle(), index), declared != nullptr ? declared : ""));
        }
        return columns;
    }

    std::vector<std::int64_t> execute_each(std::string_view sql, const Batch& parameters) override {
        const std::shared_ptr<Statement> statement = prepared(sql);
        std::vector<std::int64_t> counts(parameters.rows());
        for (std::size_t row = 0; row < parameters.rows(); ++row) {
            const std::int64_t before = sqlite3_total_changes64(handle_.get());
            statement->bind(parameters, row);
            while (statement->step()) {
            }
            counts[row] = sqlite3_total_changes64(handle_.get()) == before ? 0 : sqlite3_changes64(handle_.get());
        }
        return counts;
    }

    Batch spelled_for(const std::vector<ColumnInfo>& columns, const Batch& values) const override {
        Batch spelled = values;
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const Type given = values[index].type();
            const Type wanted = exact_field(columns[index]).type;
            if (given == Type::String && wanted == Type::BigNumber) {
                check_digits_survive(values[index]);
            } else if ((is_temporal(given) && is_temporal(wanted) && !stores_milliseconds(*this)) ||
                       (given == Type::BigNumber && wanted == Type::String && !columns[index].type_name.empty())) {
                spelled.set(index, as_texts(values[index], columns[index].type));
            }
        }
        return spelled;
    }

    /// A statement for each row is faster, unless no index has the columns marked as keys, and each would scan.
    std::optional<DerivedTable> as_table(const WriteTarget& target, const Batch& rows) override {
        std::string probe = fmt::format("EXPLAIN QUERY PLAN SELECT * FROM {} WHERE 1", target.table);
        std::string names;
        for (std::size_t index = 0; index < rows.width(); ++index) {
            const ColumnInfo& column = target.columns[index];
            probe += column.key ? fmt::format(" AND {} = ''", dialect().quote(column.name)) : "";
            names += fmt::format(", column{} AS lather_{}", index + 2, index);
        }
        const auto most_parameters =
            static_cast<std::size_t>(sqlite3_limit(handle_.get(), SQLITE_LIMIT_VARIABLE_NUMBER, -1));
        if (rows.rows() * rows.width() > most_parameters ||
            query_texts(*this, probe).at(0).back().starts_with("SEARCH")) {
            return std::nullopt;
        }
        const Batch values = spelled_for(target.columns, rows);
        const std::string marks = placeholders(rows.width());
        DerivedTable table{fmt::format("(SELECT column1 AS lather_row{} FROM (VALUES ", names)};
        for (std::size_t row = 0; row < rows.rows(); ++row) {
            table.sql += fmt::format("({}, {}){}", row, marks, row + 1 < rows.rows() ? "," : ")) lather_rows");
            table.parameters.add(values.slice(row, 1));
        }
        return table;
    }

    std::vector<TableEntry> list_tables(std::string_view schema) override {
        return table_entries(schema, query_texts(*this,
                                                 "SELECT name, upper(type) FROM pragma_table_list WHERE schema = ? AND "
                                                 "name NOT LIKE 'sqlite!_%' ESCAPE '!' ORDER BY name",
                                                 {schema_or_main(schema)}));
    }

    std::optional<TableInfo> describe_table(const TableName& name) override {
        const std::vector<std::string> place{name.name, schema_or_main(name.schema)};
        TableInfo table{name};
        for (const auto& row : query_texts(*this,
                                           "SELECT name, type, [notnull], dflt_value IS NOT NULL OR hidden > 0 "
                                           "FROM pragma_table_xinfo(?, ?) WHERE hidden <> 1",
                                           place)) {
            ColumnInfo& column = table.columns.emplace_back(declared_column(row[0], row[1]));
            column.nullable = row[2] == "0";
            column.has_default = row[3] == "1";
        }
        if (table.columns.empty()) {
            return std::nullopt;
        }
        set_primary_key(table,
                        query_texts(*this, "SELECT name FROM pragma_table_info(?, ?) WHERE pk > 0 ORDER BY pk", place));
        for (ColumnInfo& column : table.columns) {
            column.has_default |= column.key && table.primary_key.size() == 1 && column.type_name == "INTEGER";
        }
        set_foreign_keys(table,
                         query_texts(*this,
                                     "SELECT id, [from], nullif(?2, 'main'), [table], coalesce([to], (SELECT name "
                                     "FROM pragma_table_info(k.[table], ?2) WHERE pk = k.seq + 1)) "
                                     "FROM pragma_foreign_key_list(?1, ?2) k ORDER BY id DESC, seq",
                                     place));
        return table;
    }

private:
    void change_transaction(TransactionStep step) override {
        // Two transactions that read first and write later could never both go on.
        if (step == TransactionStep::Begin && !settings().read_only) {
            execute("BEGIN IMMEDIATE");
        } else {
            Database::change_transaction(step);
        }
    }

    TableTraits find_traits(const std::string& /*table*/) override {
        return {.order_shows = !query_texts(*this, "SELECT 1 FROM sqlite_master WHERE type = 'trigger'").empty()};
    }

    static std::string schema_or_main(std::string_view schema) { return std::string(schema.empty() ? "main" : schema); }

    static int is_stopped(void* self) { return static_cast<SqliteDatabase*>(self)->cancellation().requested() ? 1 : 0; }

    static int wait_for_lock(void* self, int attempts) {
        constexpr int pause = 2;
        sqlite3_sleep(pause);
        const std::int64_t waited = std::int64_t{attempts} * pause;
        return is_stopped(self) == 0 && waited < static_cast<SqliteDatabase*>(self)->lock_milliseconds_ ? 1 : 0;
    }

    void apply_option(const std::string& name, const std::string& value) {
        if (name == "busy_timeout") {
            lock_milliseconds_ = iso::parse_integer(value);
        } else if (name == "journal_mode" && settings().read_only) {
            // The mode is stored in the file, so setting it is left to connections that write.
            return;
        } else if (name == "foreign_keys" || name == "journal_mode" || name == "synchronous" || name == "cache_size" ||
                   name == "recursive_triggers" || name == "case_sensitive_like") {
            execute(fmt::format("PRAGMA {} = {}", name, dialect().literal(value)));
        } else if (name != "date_class" || (!same_name(value, "INTEGER") && !same_name(value, "TEXT"))) {
            refuse_option(name, "|shared_cache|temp_store|transaction_mode|");
        }
    }

    std::shared_ptr<Statement> prepared(std::string_view sql) {
        constexpr std::size_t most_kept = 64;
        constexpr std::size_t longest_kept = 16'384;
        if (sql.size() > longest_kept) {
            return std::make_shared<Statement>(handle_.get(), *this, sql);
        }
        if (statements_.size() >= most_kept) {
            statements_.clear();
        }
        std::shared_ptr<Statement>& kept = statements_[std::string(sql)];
        if (kept.use_count() != 1) {
            kept = std::make_shared<Statement>(handle_.get(), *this, sql);
        }
        return kept;
    }

    Column as_texts(const Column& values, SqlType column) const {
        ColumnBuilder texts(Type::String, values.size());
        std::string text;
        for (std::size_t row = 0; row < values.size(); ++row) {
            text.clear();
            if (values.type() == Type::BigNumber) {
                values.values<Decimal>()[row].append_to(text);
            } else {
                append_time_for(text, zone().to_civil(values.values<Instant>()[row]), column);
            }
            values.is_null(row) ? texts.append_null() : texts.append(std::string_view(text));
        }
        return texts.finish();
    }

    std::unique_ptr<sqlite3, decltype(&sqlite3_close_v2)> handle_{nullptr, sqlite3_close_v2};
    std::unordered_map<std::string, std::shared_ptr<Statement>> statements_;
    std::int64_t lock_milliseconds_ = 30'000;
};

} // namespace
} // namespace sqlite

std::unique_ptr<Database> open_sqlite(const ConnectionSettings& settings, const Zone& zone, const Cancellation& stop) {
    return std::make_unique<sqlite::SqliteDatabase>(settings, zone, stop);
}

} // namespace lather
