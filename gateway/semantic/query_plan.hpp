#pragma once

#include "gateway/semantic/model_view.hpp"
#include "gateway/semantic/sql_terms.hpp"

namespace lather::gateway {

struct ResultColumn : Label {
    ColumnInfo column;
    bool is_measure = false;
};

/// A query as SQL. Its names all come from the model and its values are all bound: it holds no text of the request.
struct QueryPlan {
    BoundSql statement;
    std::vector<ResultColumn> columns;

    /// Gives rows of the columns' types, whatever the database would call them.
    std::unique_ptr<Cursor> run(Database& database) const;
};

QueryPlan plan_query(const ModelView& view, const ModelQuery& query, const Dialect& dialect);

/// The fields that the caller sees, as a query for all of them gives them.
std::vector<ResultColumn> all_fields(const ModelView& view);

} // namespace lather::gateway
