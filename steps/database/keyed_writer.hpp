#pragma once

#include "engine/data/converter.hpp"
#include "steps/database/keys.hpp"
#include "steps/database/writer_step.hpp"

#include <map>

namespace lather {

struct KeyedWriterOptions {
    struct Value {
        std::string column;
        std::string field;
        bool updated = true;
    };

    std::string connection;
    std::int64_t commit_size = 0;
    LookupOptions lookup;
    std::vector<Value> values;

    void describe(Spec& spec);
    /// With `choose_updated`, each value says whether an update sets it.
    void describe_values(Spec& spec, bool choose_updated);
};

/// Insert/update, Update, Delete and Synchronize after merge: they differ only in what each row asks for.
class KeyedWriter : public WriterStep {
protected:
    enum class Request : std::uint8_t {
        Nothing,
        Insert,
        InsertIfMissing,
        Upsert,
        Update,          ///< with no lookup
        UpdateIfPresent, ///< and only if a value differs
        UpdateExisting,  ///< the same, but a missing key fails the row
        Delete,
        DeleteExisting,
        RequireExisting,
    };

    /// `added` is empty, or one Boolean that says whether the key was found. `table_field` names each row's table.
    KeyedWriter(const KeyedWriterOptions& options, Binding& binding, const Schema& added = {},
                std::string_view table_field = {});

    /// Throws ValueError for a row that makes no sense.
    virtual std::vector<Request> requests(const Batch& rows) const = 0;

private:
    struct Destination {
        std::string sql;
        KeyedTable table;
        Selection selection;
        std::vector<std::pair<std::size_t, ChangeTest>> tests; ///< of the incoming field at that index
    };
    struct Work;

    Pace pace(Database& database, const Batch& rows) override;
    Written write(Database& database, const Batch& rows) override;
    std::optional<TableDesign> design() const override;

    Destination& destination(Database& database, const std::string& name);
    void write_table(Destination& destination, const RowList& rows, Work& work) const;
    void write_wave(Destination& destination, const RowList& wave, Work& work) const;
    Fault missing_key(const Work& work, RowIndex row) const;

    const KeyedWriterOptions& options_;
    const Conventions& conventions_;
    bool reports_found_;
    std::vector<KeyCondition> keys_;
    std::vector<Assignment> values_;
    std::size_t table_field_ = 0;
    std::optional<Converter> spell_table_;
    std::map<std::string, Destination> destinations_;
};

} // namespace lather
