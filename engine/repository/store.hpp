// The SQL of a database repository.
#pragma once

#include "engine/database/kettle_names.hpp"
#include "engine/repository/tables.hpp"

namespace lather {

/// The rows of a table whose column holds one of these ids.
struct RowSelection {
    std::string_view table;
    std::string_view column;
    std::vector<std::string> ids;
};

/// One connection and one transaction. Whatever is not committed is undone.
class RepositoryStore {
public:
    enum class Access {
        Read,   ///< one snapshot, with no lock and no right but SELECT
        Write,  ///< under the lock that Kettle takes to save
        Create, ///< makes the tables first
    };

    RepositoryStore(ConnectionSettings settings, Access access, const Cancellation& stop);

    /// No rows, but ready to give ids: as in Kettle, one past the highest.
    RepositoryRows new_rows();
    void read(RepositoryRows& rows, std::string_view table);
    void read(RepositoryRows& rows, const RowSelection& selection);
    void remove(const RowSelection& selection);
    /// Kettle shares a constant among conditions, so of these only the unused ones go.
    void remove_unused_values(const std::vector<std::string>& ids);
    void insert_new(const RepositoryRows& rows);
    /// What insert_new would do, as SQL.
    std::string script_for_new(const RepositoryRows& rows);
    void commit() { database_->commit(); }

private:
    void create_tables();
    void lock();
    void require_known_version();
    void read_where(RepositoryRows& rows, const RepositoryTable& table, const std::string& condition);
    std::string sql_name(std::string_view table) const;
    std::string condition_for(const RowSelection& selection) const;
    const WriteTarget& target_of(const RepositoryTable& table);

    std::unique_ptr<Database> database_;
    std::map<std::string, std::int64_t> highest_ids_;
    std::map<std::string, WriteTarget> targets_;
};

} // namespace lather
