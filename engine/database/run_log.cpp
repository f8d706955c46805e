#include "engine/database/run_log.hpp"

#include "engine/base/host.hpp"
#include "engine/base/text.hpp"
#include "engine/base/variables.hpp"
#include "engine/database/kettle_names.hpp"
#include "engine/database/keyed_table.hpp"
#include "engine/value/calendar.hpp"
#include "engine/value/civil.hpp"
#include "engine/value/iso.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <thread>

namespace lather {
namespace {

struct Known {
    std::string_view id;
    Type type;
    int length = -1;
    std::string_view old_element; ///< in files from before Kettle 4
    std::int64_t Counters::*counter = nullptr;
    bool usual = true;
};

constexpr std::array known_columns = std::to_array<Known>({
    {"ID_BATCH", Type::Integer, -1, "use_batchid"},
    {"CHANNEL_ID", Type::String, 255, "-"},
    {"TRANSNAME", Type::String, 255},
    {"STATUS", Type::String, 15},
    {"LINES_READ", Type::Integer, -1, "read", &Counters::read},
    {"LINES_WRITTEN", Type::Integer, -1, "write", &Counters::written},
    {"LINES_UPDATED", Type::Integer, -1, "update", &Counters::updated},
    {"LINES_INPUT", Type::Integer, -1, "input", &Counters::input},
    {"LINES_OUTPUT", Type::Integer, -1, "output", &Counters::output},
    {"LINES_REJECTED", Type::Integer, -1, "rejected", &Counters::rejected},
    {"ERRORS", Type::Integer},
    {"STARTDATE", Type::Date},
    {"ENDDATE", Type::Date},
    {"LOGDATE", Type::Date},
    {"DEPDATE", Type::Date},
    {"REPLAYDATE", Type::Date},
    {"LOG_FIELD", Type::String, -1, "use_logfield"},
    {"EXECUTING_SERVER", Type::String, 255, "-", nullptr, false},
    {"EXECUTING_USER", Type::String, 255, "-", nullptr, false},
    {"CLIENT", Type::String, 255, "-", nullptr, false},
});

bool is_job(const Node& document) {
    return same_name(document.name, "job");
}

std::string variable_of(const Node& document, std::string_view what) {
    return fmt::format("KETTLE_{}_LOG_{}", is_job(document) ? "JOB" : "TRANS", what);
}

std::string_view id_in(const Node& document, std::string_view id) {
    return !is_job(document) ? id : id == "ID_BATCH" ? "ID_JOB" : id == "TRANSNAME" ? "JOBNAME" : id;
}

std::string setting(const Node& node, std::string_view path, const Variables& variables,
                    std::string_view fallback = {}) {
    const std::string_view own = trimmed(node.text_at(path));
    return variables.expand_all(own.empty() && !fallback.empty() ? variables.find(fallback).value_or("")
                                                                 : std::string(own));
}

double number_at(const Node& node, std::string_view path, const Variables& variables) {
    const std::string text = setting(node, path, variables);
    return text.empty() ? 0 : within(path, [&] { return iso::parse_number(text); });
}

Instant seconds_after(Instant instant, double seconds) {
    return {instant.millis + static_cast<std::int64_t>(seconds * 1000)};
}

Batch read_as(Cursor& cursor, Type type) {
    for (std::size_t index = 0; index < cursor.schema().size(); ++index) {
        cursor.read_as(index, {cursor.schema()[index].name, type});
    }
    return cursor.rest();
}

std::optional<Instant> instant_at(const Batch& rows, std::size_t column) {
    return rows.empty() || rows[column].is_null(0) ? std::nullopt : std::optional(rows[column].values<Instant>()[0]);
}

/// The last lines, of which the last `most_bytes` at most.
std::string_view tail_of(std::string_view text, std::int64_t lines, std::size_t most_bytes) {
    std::size_t start = text.size();
    for (std::int64_t taken = 0; start > 0 && (lines <= 0 || taken < lines); ++taken) {
        const std::size_t before = start < 2 ? 0 : text.rfind('\n', start - 2) + 1;
        if (text.size() - before > most_bytes) {
            break;
        }
        start = before;
    }
    return text.substr(start);
}

} // namespace

std::optional<RunLog> RunLog::of(const Node& document, const Variables& variables) {
    const Node* settings = document.find(is_job(document) ? "job-log-table" : "info/log/trans-log-table");
    settings = settings != nullptr ? settings : document.find("info/log");
    static const Node no_settings;
    const Node& node = settings != nullptr ? *settings : no_settings;
    const auto is_named = [&](std::string_view path, std::string_view fallback) {
        return !trimmed(node.text_at(path)).empty() || !variables.find(fallback).value_or("").empty();
    };
    if (!is_named("connection", variable_of(document, "DB")) || !is_named("table", variable_of(document, "TABLE"))) {
        return std::nullopt;
    }
    RunLog log(document, node, variables);
    return log.connection_.empty() || log.table_.empty() ? std::nullopt : std::optional(std::move(log));
}

RunLog::RunLog(const Node& document, const Node& settings, const Variables& variables)
    : document_(&document), settings_(&settings), variables_(&variables),
      connection_(setting(settings, "connection", variables, variable_of(document, "DB"))),
      schema_(setting(settings, "schema", variables, variable_of(document, "SCHEMA"))),
      table_(setting(settings, "table", variables, variable_of(document, "TABLE"))) {
    const bool is_old = same_name(settings.name, "log") && settings.find("table") != nullptr;
    for (const Known& known : known_columns) {
        const std::string_view id = id_in(document, known.id);
        Entry entry{std::string(known.id), {std::string(id), known.type, known.length}};
        bool enabled = known.usual;
        if (is_old && known.counter != nullptr) {
            entry.subject = settings.text_at(known.old_element);
        } else if (is_old && !known.old_element.empty()) {
            enabled = same_name(settings.text_at(known.old_element), "Y");
        }
        for (const Node* const field : settings.find_all("field")) {
            if (field->text_at("id") == id) {
                enabled = same_name(field->text_at("enabled"), "Y");
                entry.field.name = field->text_at("name").empty() ? id : field->text_at("name");
                entry.subject = field->text_at("subject");
            }
        }
        if (enabled) {
            entry.value = known.type == Type::Integer ? Value(std::int64_t{0}) : Value();
            entries_.push_back(std::move(entry));
        }
    }
}

const RunLog::Entry* RunLog::find(std::string_view id) const {
    const auto found = std::ranges::find(entries_, id, &Entry::id);
    return found == entries_.end() ? nullptr : &*found;
}

void RunLog::set(std::string_view id, Value value) {
    if (const auto found = std::ranges::find(entries_, id, &Entry::id); found != entries_.end()) {
        found->value = std::move(value);
    }
}

std::unique_ptr<Database> RunLog::open(std::string_view connection, const Cancellation& stop) const {
    return open_database(ConnectionSettings::from_kettle(find_connection(*document_, connection), *variables_), zone_,
                         stop);
}

std::optional<Instant> RunLog::latest_date(const Node& source, const Cancellation& stop) const {
    const std::string connection = setting(source, "connection", *variables_);
    const std::string table = setting(source, "table", *variables_);
    const std::string column = setting(source, "field", *variables_);
    if (connection.empty() || table.empty() || column.empty()) {
        return std::nullopt;
    }
    const std::unique_ptr<Database> database = open(connection, stop);
    return instant_at(read_as(*database->query(fmt::format("SELECT max({}) FROM {}", column, table)), Type::Date), 0);
}

void RunLog::find_range(Database& database, RunFacts& facts) {
    const NamedTable table(database, schema_, table_);
    const auto name_of = [&](std::string_view id) {
        return database.dialect().quote(table.column(find(id)->field.name).name);
    };
    const std::array needed{"TRANSNAME", "STATUS", "ERRORS", "ENDDATE", "LOGDATE"};
    Batch last;
    if (std::ranges::all_of(needed, [&](const char* id) { return find(id) != nullptr; })) {
        const std::string sql = fmt::format(
            "SELECT {0}, {1} FROM {2} WHERE {3} = 0 AND {4} = 'end' AND {5} = ? ORDER BY {6} DESC, {0} DESC",
            name_of("ENDDATE"), name_of(find("DEPDATE") != nullptr ? "DEPDATE" : "ENDDATE"), table.sql(),
            name_of("ERRORS"), name_of("STATUS"), name_of("TRANSNAME"), name_of("LOGDATE"));
        last = read_as(*database.query(database.dialect().limited(sql, 1), {{Type::String, facts.name}}), Type::Date);
    }
    const Instant earliest = facts.range_start;
    facts.range_start = instant_at(last, 0).value_or(earliest);

    // When a table that the run depends on has changed, all is loaded again.
    const std::vector<const Node*> dependencies = document_->find_all("info/dependencies/dependency");
    Instant depended_on = dependencies.empty() ? facts.started : instant_at(last, 1).value_or(earliest);
    for (const Node* const dependency : dependencies) {
        if (const auto changed = latest_date(*dependency, database.cancellation()); changed > depended_on) {
            depended_on = *changed;
            facts.range_start = earliest;
        }
    }
    if (const Node* const limit = document_->find("info/maxdate")) {
        if (const std::optional<Instant> latest = latest_date(*limit, database.cancellation())) {
            facts.range_end = seconds_after(*latest, number_at(*limit, "offset", *variables_));
        }
        if (const double longest = number_at(*limit, "maxdiff", *variables_);
            longest > 0 && facts.range_start > earliest) {
            facts.range_end = std::min(facts.range_end, seconds_after(facts.range_start, longest));
        }
    }
    // The next range must begin exactly where this one ends, also if the column keeps only seconds.
    if (find("ENDDATE") != nullptr && table.column(find("ENDDATE")->field.name).scale == 0) {
        facts.range_end = {floor_divide(facts.range_end.millis, 1000) * 1000};
    }
    set("DEPDATE", depended_on);
}

/// Other runs are kept out until the transaction, and then the connection, has ended.
std::int64_t RunLog::next_batch_id(Database& database) const {
    const NamedTable table(database, schema_, table_);
    const DatabaseKind kind = database.dialect().kind();
    if (kind == DatabaseKind::PostgreSQL || kind == DatabaseKind::Oracle) {
        database.execute(fmt::format("LOCK TABLE {} IN EXCLUSIVE MODE", table.sql()));
    } else if (kind == DatabaseKind::MySQL) {
        database.execute("SELECT get_lock('lather batch id', 600)");
    }
    const std::string sql = fmt::format(
        "SELECT max({}) FROM {}{}", database.dialect().quote(table.column(find("ID_BATCH")->field.name).name),
        table.sql(), kind == DatabaseKind::SqlServer ? " WITH (TABLOCKX, HOLDLOCK)" : "");
    const Batch greatest = read_as(*database.query(sql), Type::Integer);
    return greatest[0].is_null(0) ? 0 : greatest[0].values<std::int64_t>()[0] + 1;
}

void RunLog::begin(RunFacts& facts, const Zone& zone, const Cancellation& stop, bool records) {
    zone_ = zone;
    const std::unique_ptr<Database> database = open(connection_, stop);
    find_range(*database, facts);
    database->begin();
    facts.batch_id = find("ID_BATCH") != nullptr ? next_batch_id(*database) : 0;
    set("ID_BATCH", facts.batch_id);
    set("CHANNEL_ID", fmt::format("{}-{}", facts.started.millis, facts.batch_id));
    set("TRANSNAME", facts.name);
    set("STATUS", std::string("start"));
    set("STARTDATE", facts.range_start);
    set("ENDDATE", facts.range_end);
    set("LOGDATE", facts.started);
    set("REPLAYDATE", facts.started);
    set("EXECUTING_USER", variables_->find("user.name").value_or(""));
    set("EXECUTING_SERVER", host_name(*variables_));
    set("CLIENT", std::string("Lather"));
    if (records) {
        write(*database, false);
        database->commit();
    }
}

void RunLog::end(bool stopped, const Counters& totals, const std::vector<StepOutcome>& steps, std::string_view text) {
    for (Entry& entry : entries_) {
        if (const auto counter = std::ranges::find(known_columns, entry.id, &Known::id)->counter) {
            std::int64_t sum = 0;
            for (const StepOutcome& step : steps) {
                sum += same_name(step.identity.name, entry.subject) ? step.counters.*counter : 0;
            }
            entry.value = is_job(*document_) ? totals.*counter : sum;
        }
    }
    set("STATUS", std::string(stopped ? "stop" : "end"));
    set("ERRORS", totals.errors);
    set("LOGDATE", current_instant());
    // A stop does not wait for a database that hangs. The row then stays as begun, which moves no range on.
    const Cancellation patience;
    const std::jthread timer([&](const std::stop_token& over) {
        constexpr std::chrono::milliseconds longest_wait(800);
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, over, longest_wait, [] { return false; });
        if (stopped && totals.errors == 0) {
            patience.request();
        }
    });
    try {
        const std::unique_ptr<Database> database = open(connection_, patience);
        if (const Entry* const entry = find("LOG_FIELD")) {
            const int room = NamedTable(*database, schema_, table_).column(entry->field.name).precision;
            const auto lines = static_cast<std::int64_t>(number_at(*settings_, "size_limit_lines", *variables_));
            set("LOG_FIELD", std::string(tail_of(text, lines, room > 0 ? room : text.size())));
        }
        write(*database, find("ID_BATCH") != nullptr);
        remove_old_rows(*database);
    } catch (const Cancelled&) {
        throw Error("the stop is not recorded, because the database was slow to answer");
    }
}

void RunLog::write(Database& database, bool replacing) const {
    const NamedTable table(database, schema_, table_);
    WriteTarget target{table.sql()};
    Batch row(1);
    for (const Entry& entry : entries_) {
        target.columns.push_back(table.column(entry.field.name));
        row.add(Column::repeated(entry.field.type, entry.value, 1));
    }
    if (replacing) {
        database.upsert(target, {0}, row);
    } else {
        database.insert(target, row);
    }
}

void RunLog::remove_old_rows(Database& database) const {
    const double days = number_at(*settings_, "timeout_days", *variables_);
    if (days > 0 && find("LOGDATE") != nullptr) {
        const NamedTable table(database, schema_, table_);
        const Instant oldest = seconds_after(current_instant(), -days * seconds_per_day);
        KeyedTable(database, table.sql(), {{table.column(find("LOGDATE")->field.name), KeyTest::Less, 0}}, {})
            .remove(Batch({Column::repeated(Type::Date, oldest, 1)}, 1));
    }
}

std::string RunLog::table_statements(const Cancellation& stop) const {
    TableDesign design{schema_, table_};
    for (const Entry& entry : entries_) {
        design.fields.add(entry.field);
        if (entry.id == "ID_BATCH") {
            design.indexed.push_back(entry.field.name);
        }
    }
    return statements_for(*open(connection_, stop), design);
}

} // namespace lather
