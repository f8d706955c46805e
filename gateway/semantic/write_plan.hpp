#pragma once

#include "gateway/semantic/model_view.hpp"
#include "gateway/semantic/sql_terms.hpp"

namespace lather::gateway {

enum class WriteMode : std::uint8_t { Insert, Upsert, Replace };

/// How rows go into a model's table, within the caller's rules. Safe on any thread.
class WritePlan {
public:
    /// No columns means every field, and no keys the primary key.
    WritePlan(ModelView view, WriteMode mode, const std::vector<std::string>& columns,
              const std::vector<std::string>& keys);

    const Schema& schema() const { return schema_; }

    /// Finds the rows that the table or the rules refuse, as far as that is known without the database.
    void check(const Batch& rows, Faults& faults) const;
    bool can_roll_back(Database& database) const { return database.traits_of(target_.table).undoable; }
    /// In the transaction, before the first rows.
    void start(Database& database) const;
    /// In the transaction. It throws for a row that is refused, and may have stored others.
    void store(Database& database, const Batch& rows) const;

private:
    void choose_columns(const std::vector<std::string>& names);
    void choose_keys(const std::vector<std::string>& names);
    void apply_row_limits();
    std::string visible(SqlTerms& terms, const Dialect& dialect) const;
    void refuse_hidden_match(Database& database, const Batch& rows, std::size_t row) const;

    ModelView view_;
    WriteMode mode_;
    std::vector<const ModelField*> fields_;
    Schema schema_;
    WriteTarget target_;
    std::vector<std::size_t> keys_;
    /// For each row rule, its column and the values that it allows.
    std::vector<std::pair<std::size_t, std::vector<Value>>> allowed_;
};

} // namespace lather::gateway
