#include "engine/base/text.hpp"
#include "engine/data/converter.hpp"
#include "engine/database/drivers.hpp"
#include "engine/database/kettle_names.hpp"
#include "engine/database/table_design.hpp"
#include "engine/io/charset.hpp"
#include "engine/io/file_journal.hpp"
#include "engine/step/result.hpp"
#include "engine/value/conventions.hpp"
#include "steps/database/link.hpp"
#include "steps/files/file_naming.hpp"

#include <fmt/core.h>

#include <cmath>

namespace lather {
namespace {

struct Options {
    std::string connection;
    std::string schema;
    std::string table;
    bool creates = false;
    bool truncates = false;
    bool line_each = false;
    std::string date_mask;
    std::string encoding;
    OutputNameOptions name;
    bool appends = false;
    bool adds_to_result = false;
    bool creates_folder = false;
    bool waits_for_rows = false;
    std::int64_t split_every = 0;

    void describe(Spec& spec) {
        spec.connection("connection", connection, "The connection whose SQL is written. It is not opened.");
        spec.expanded("schema", schema, "The table's schema.");
        spec.expanded("table", table, "The table.");
        spec.flag("create", creates, "Begins with CREATE TABLE.");
        spec.flag("truncate", truncates, "Begins by emptying the table.");
        spec.flag("StartNewLine", line_each, "Puts each statement on a line of its own.");
        spec.text("dateformat", date_mask, "The mask for dates; SQL's own spelling if empty.");
        spec.expanded("encoding", encoding, "The file's encoding; UTF-8 if empty.");
        spec.flag("AddToResult", adds_to_result, "Adds the file to the result's files, for later job entries.");
        spec.group("file", name);
        spec.flag("file/append", appends, "Adds to a file that exists.");
        spec.flag("file/create_parent_folder", creates_folder, "Makes the file's folder if it is missing.");
        spec.flag("file/DoNotOpenNewFileInit", waits_for_rows, "Makes no file unless there are rows.");
        spec.integer("file/splitevery", split_every, "Starts a new, numbered file after this many rows; 0 for never.");
    }
};

class SqlFileOutput final : public BatchStep {
public:
    SqlFileOutput(const Options& options, Binding& binding)
        : options_(options), input_(binding.input()), settings_(Link(options.connection, binding).settings()),
          charset_(options.encoding), table_(kettle_name(settings_, options.schema, options.table)) {
        if (options.table.empty()) {
            throw Error("no table is named");
        }
        binding.declare_writes();
        std::vector<std::string> names;
        for (const Field& field : input_) {
            names.push_back(kettle_name(settings_, field.name));
        }
        head_ = fmt::format("INSERT INTO {}({}) VALUES (", table_, join(names, ", "));
        if (!options.date_mask.empty()) {
            spell_date_ = Converter::formatter({.type = Type::Date, .format = {.mask = options.date_mask}},
                                               binding.conventions());
        }
    }

    void start(Context& context) override {
        if (!options_.waits_for_rows) {
            open_next(context);
        }
    }

    void process(const Batch& batch, Context& context) override {
        Batch values(batch.rows());
        for (const Column& column : batch.columns()) {
            values.add(column.type() == Type::Date && spell_date_ ? (*spell_date_)(column) : context.nulls_of(column));
        }
        Faults faults;
        for (std::size_t row = 0; row < batch.rows(); ++row) {
            try {
                const std::string bytes = charset_.encode(statement(values, row, context.conventions().zone));
                if (!file_ || (options_.split_every > 0 && rows_ > 0 && rows_ % options_.split_every == 0)) {
                    open_next(context);
                }
                pending_ += rows_++ == 0 ? charset_.encode(opening()) + bytes : bytes;
            } catch (const ValueError& error) {
                faults.push_back({row, {}, error.what()});
            }
        }
        flush();
        context.count_output(batch.rows() - faults.size());
        context.emit(batch, batch, std::move(faults));
    }

    void finish(Context& /*context*/) override { close(); }

private:
    std::string opening() const {
        std::string sql =
            options_.creates ? create_statements(settings_, {options_.schema, options_.table, input_}) + '\n' : "";
        if (options_.truncates) {
            sql += fmt::format("{} {};\n\n", settings_.kind == DatabaseKind::SQLite ? "DELETE FROM" : "TRUNCATE TABLE",
                               table_);
        }
        return sql;
    }

    std::string statement(const Batch& values, std::size_t row, const Zone& zone) const {
        std::string sql = head_;
        for (std::size_t index = 0; index < values.width(); ++index) {
            sql += index == 0 ? "" : ",";
            sql += values[index].is_null(row) ? "null" : literal(values[index], row, zone);
        }
        return sql + (options_.line_each ? ");\n" : ");");
    }

    std::string literal(const Column& column, std::size_t row, const Zone& zone) const {
        const DatabaseKind kind = settings_.kind;
        std::string text;
        append_plain(text, column, row, zone);
        switch (column.type()) {
        case Type::Number:
            return std::isfinite(column.values<double>()[row]) ? text : '\'' + text + '\'';
        case Type::Integer:
        case Type::BigNumber:
            return text;
        case Type::Boolean:
            return settings_.booleans && kind != DatabaseKind::PostgreSQL ? text : text == "1" ? "'Y'" : "'N'";
        case Type::Date:
        case Type::Timestamp:
            return fmt::format("{}'{}'", kind == DatabaseKind::Oracle ? "TIMESTAMP " : "", text);
        case Type::Binary:
            return fmt::format(fmt::runtime(kind == DatabaseKind::PostgreSQL  ? "'\\x{}'"
                                            : kind == DatabaseKind::SqlServer ? "0x{}"
                                            : kind == DatabaseKind::Oracle    ? "HEXTORAW('{}')"
                                                                              : "X'{}'"),
                               to_hex(text));
        default:
            return Dialect(kind).literal(text);
        }
    }

    void flush() {
        if (!pending_.empty()) {
            file_->write(std::exchange(pending_, {}));
        }
    }

    void close() {
        if (file_) {
            flush();
            file_->finish();
        }
    }

    void open_next(Context& context) {
        close();
        const std::string& extension = options_.name.extension;
        const std::string path = path_of(options_.name.stem, context) + name_suffix(options_.name, context) +
                                 (options_.split_every > 0 ? fmt::format("_{}", files_++) : "") +
                                 (extension.empty() ? "" : '.' + extension);
        if (options_.creates_folder) {
            context.files().create_parent_folder(path);
        }
        if (options_.adds_to_result) {
            add_result_file(context, path);
        }
        file_ = context.files().open(path, options_.appends ? FileJournal::Mode::Append : FileJournal::Mode::Replace);
    }

    const Options& options_;
    Schema input_;
    ConnectionSettings settings_;
    Charset charset_;
    std::string table_;
    std::string head_;
    std::optional<Converter> spell_date_;
    std::unique_ptr<OutputFile> file_;
    std::string pending_;
    std::int64_t rows_ = 0;
    int files_ = 0;
};

} // namespace

StepType sql_file_output_type() {
    return step_type<SqlFileOutput, Options>({
        .id = "SQLFileOutput",
        .title = "SQL file output",
        .summary = "Writes rows to a file as INSERT statements.",
        .notes = "Numbers and times are spelled as SQL wants them, with all their digits, whatever the fields' masks.",
        .error_code = "SFO001",
    });
}

} // namespace lather
