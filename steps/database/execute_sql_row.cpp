#include "engine/base/descriptor.hpp"
#include "engine/data/converter.hpp"
#include "engine/io/charset.hpp"
#include "engine/io/file_name.hpp"
#include "steps/database/scripts.hpp"

#include <algorithm>

namespace lather {
namespace {

struct Options {
    std::string connection;
    std::int64_t commit_size = 0;
    std::string field;
    bool from_file = false;
    bool as_one = true;
    CountFields counts;

    void describe(Spec& spec) {
        describe_connection(spec, connection);
        spec.integer("commit", commit_size, "How many rows make a transaction; with 0, what each row did stays.");
        spec.field("sql_field", field, "The field that holds the SQL.");
        spec.flag("sqlFromfile", from_file, "The field names a file that holds the SQL, in UTF-8.");
        spec.flag("sendOneStatement", as_one, "Sends the SQL in one piece, rather than statement by statement.");
        counts.describe(spec);
    }
};

class ExecuteSqlRow final : public WriterStep {
public:
    ExecuteSqlRow(const Options& options, Binding& binding)
        : WriterStep(options.connection, options.commit_size, binding, options.counts.layout(binding.conventions())),
          options_(options), field_(input().index_of(options.field)),
          spell_(Converter::formatter(input()[field_], binding.conventions())) {}

private:
    Pace pace(Database& database, const Batch& rows) override {
        const Column scripts = spell_(rows[field_]);
        const auto changes_rows = [&](auto script) { return only_changes_rows(script, database.dialect().kind()); };
        const bool in_transaction =
            options_.commit_size > 1 || (!options_.from_file && std::ranges::all_of(scripts.texts(), changes_rows));
        return in_transaction ? Pace::RowByRow : Pace::Alone;
    }

    Written write(Database& database, const Batch& rows) override {
        ChangeCounts counts(rows.rows());
        const Column scripts = spell_(rows[field_]);
        for (std::size_t row = 0; row < rows.rows(); ++row) {
            const std::string_view text = scripts.texts()[row];
            if (text.empty()) {
                throw ValueError("the field that should hold the SQL is empty");
            }
            counts.run(database, options_.from_file ? script_in(text) : std::string(text), options_.as_one, row);
        }
        return {counts.values(options_.counts)};
    }

    static std::string script_in(std::string_view file) {
        try {
            return decode_text(read_file(local_path(file)), "UTF-8");
        } catch (const Error& error) {
            throw ValueError(error.what());
        }
    }

    const Options& options_;
    std::size_t field_;
    Converter spell_;
};

} // namespace

StepType execute_sql_row_type() {
    return step_type<ExecuteSqlRow, Options>({
        .id = "ExecSQLRow",
        .title = "Execute row SQL script",
        .summary = "Runs the SQL that a field of each row holds or names.",
        .error_code = "ExecSQLRow001",
    });
}

} // namespace lather
