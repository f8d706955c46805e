#include "engine/base/variables.hpp"
#include "engine/data/converter.hpp"
#include "steps/database/query_join.hpp"

#include <algorithm>

namespace lather {
namespace {

struct Options : QueryJoinOptions {
    std::string field;
    bool only_on_change = false;

    void describe(Spec& spec) {
        QueryJoinOptions::describe(spec, "A query with the columns that every row's query gives.");
        spec.field("sql_fieldname", field, "The field that holds each row's query.");
        spec.flag("query_only_on_change", only_on_change, "Neighbouring rows with the same query share its result.");
    }
};

class DynamicSqlRow final : public QueryJoin {
public:
    DynamicSqlRow(const Options& options, Binding& binding)
        : QueryJoin(options, {}, binding), options_(options), field_(binding.input().index_of(options.field)),
          spell_(Converter::formatter(binding.input()[field_], binding.conventions())) {}

private:
    bool only_selects(const Batch& rows) const override {
        const Column queries = spell_(rows[field_]);
        return std::ranges::all_of(queries.texts(), [&](std::string_view query) { return is_select(query); });
    }

    void join(Database& database, const Batch& rows, Context& context) override {
        settle_layout(database, context);
        const Column queries = spell_(rows[field_]);
        for (std::size_t first = 0, end = 1; first < rows.rows(); first = end++) {
            const std::string_view query = queries.texts()[first];
            if (query.empty()) {
                throw ValueError("the query is empty");
            }
            while (options_.only_on_change && end < rows.rows() && queries.texts()[end] == query) {
                ++end;
            }
            join_result(database, options_.expands_variables ? context.variables().expand(query) : std::string(query),
                        rows.slice(first, end - first), true, context);
        }
    }

    const Options& options_;
    std::size_t field_;
    Converter spell_;
};

} // namespace

StepType dynamic_sql_row_type() {
    return step_type<DynamicSqlRow, Options>({
        .id = "DynamicSQLRow",
        .title = "Dynamic SQL row",
        .summary = "Joins each row to the result of the query that one of its fields holds.",
        .notes = "Each result is read in the types of the template's columns.",
        .error_code = "DynamicSQLRow001",
    });
}

} // namespace lather
