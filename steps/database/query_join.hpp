#pragma once

#include "engine/data/spill.hpp"
#include "steps/database/link.hpp"

namespace lather {

struct QueryJoinOptions {
    std::string connection;
    std::string sql;
    std::int64_t limit = 0;
    bool outer = false;
    bool expands_variables = false;

    void describe(Spec& spec, std::string_view sql_help);
};

/// Joins each row to the result of a query of its own.
class QueryJoin : public Linked<BatchStep> {
public:
    std::optional<Schema> discover(Context& context) final;
    void process(const Batch& batch, Context& context) final;
    void finish(Context& context) final;

protected:
    /// `parameters` are the incoming fields that fill the query's `?` marks.
    QueryJoin(const QueryJoinOptions& options, std::vector<std::size_t> parameters, Binding& binding);

    const std::string& sql() const { return sql_; }
    /// Joins `rows` by calling join_result. If it throws, it is called again with fewer rows.
    virtual void join(Database& database, const Batch& rows, Context& context) = 0;
    /// Whether is_select holds for the query of each row.
    virtual bool only_selects(const Batch& rows) const = 0;
    bool is_select(std::string_view sql) const;
    /// With `one_for_all`, the query has no parameters, and every row gets all of its result.
    void join_result(Database& database, const std::string& sql, const Batch& rows, bool one_for_all, Context& context);
    /// Takes the layout from the step's own query, if it is not known yet.
    void settle_layout(Database& database, Context& context);

private:
    Faults join_sifting(Database& database, const Batch& rows, Context& context);
    Faults join_together(Database& database, const Batch& rows, Context& context);
    Faults join_one_by_one(Database& database, const Batch& rows, Context& context);
    void set_layout(Schema layout, Context& context);
    Schema output_layout() const;
    void keep(const Batch& rows, const RowList& left, const Batch& results, const RowList& right);

    const QueryJoinOptions& options_;
    Schema input_;
    std::vector<std::size_t> parameters_;
    std::string sql_;
    bool has_error_hop_;
    std::optional<Schema> layout_;
    BatchStore tentative_; ///< of the rows being joined, until all of them have succeeded
    BatchStore joined_;
};

} // namespace lather
