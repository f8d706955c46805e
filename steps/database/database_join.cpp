#include "steps/database/query_join.hpp"

namespace lather {
namespace {

struct Options : QueryJoinOptions {
    std::vector<std::string> parameters;

    void describe(Spec& spec) {
        QueryJoinOptions::describe(spec, "The query, with a `?` for each parameter.");
        spec.texts("parameter/field", "name", parameters, "The fields that fill the `?` marks.", Spec::Kind::Field);
    }
};

class DatabaseJoin final : public QueryJoin {
public:
    DatabaseJoin(const Options& options, Binding& binding)
        : QueryJoin(options, binding.input().indexes_of(options.parameters), binding) {}

private:
    bool only_selects(const Batch& /*rows*/) const override { return is_select(sql()); }

    void join(Database& database, const Batch& rows, Context& context) override {
        join_result(database, sql(), rows, false, context);
    }
};

} // namespace

StepType database_join_type() {
    return step_type<DatabaseJoin, Options>({
        .id = "DBJoin",
        .title = "Database join",
        .summary = "Joins each row to the result of a query that takes its fields as parameters.",
        .notes = "The queries of a batch are sent ahead of their results. Any statement but a SELECT goes row by row.",
        .error_code = "DBJOIN001",
    });
}

} // namespace lather
