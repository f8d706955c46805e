// What the two forms of Dimension lookup/update share.
#pragma once

#include "engine/data/converter.hpp"
#include "steps/database/key_source.hpp"
#include "steps/database/keys.hpp"

namespace lather {

struct DimensionOptions {
    enum class Role : std::uint8_t {
        Insert,
        Update,
        PunchThrough,
        DateWritten,
        DateInserted,
        DateUpdated,
        LastVersion
    };
    enum class StartDate : std::uint8_t { Usual, SystemDate, RunStart, Null, Field };

    struct Attribute {
        std::string field;
        std::string column;
        std::string role_word; ///< in a lookup, Spoon saves a type here

        Role role() const;
        bool has_field() const { return role() <= Role::PunchThrough; }
    };

    std::string connection;
    std::string schema;
    std::string table;
    std::int64_t commit_size = 0;
    bool updates = false;
    std::vector<KeyOption> keys;
    std::vector<Attribute> attributes;
    std::string date_field;
    std::string from_column;
    std::string to_column;
    KeySource key;
    std::string key_field;
    std::string version_column;
    int first_year = 1900;
    int last_year = 2199;
    bool has_other_start = false;
    StartDate other_start = StartDate::Usual;
    std::string start_field;

    void describe(Spec& spec);
    StartDate start() const { return has_other_start ? other_start : StartDate::Usual; }
    Field technical_key(const Conventions& conventions) const;
    /// The key of the row that stands for all that is unknown.
    std::int64_t unknown_key(DatabaseKind kind) const;
};

/// Finds the version of each row's natural key that is valid at the row's date.
class VersionFinder {
public:
    VersionFinder(const DimensionOptions& options, const Binding& binding);

    /// Each row's date. Throws ValueError for a null.
    Column dates(const Batch& rows) const;
    /// For a batch of the incoming fields, then the date.
    std::vector<KeyCondition> conditions(const NamedTable& table) const;
    /// Only the first of those.
    std::vector<KeyCondition> natural_key(const NamedTable& table) const { return resolved(natural_key_, table); }

private:
    const DimensionOptions& options_;
    std::vector<KeyCondition> natural_key_;
    std::size_t width_;
    Instant run_start_;
    std::size_t date_field_ = 0;
    std::optional<Converter> to_date_;
};

std::unique_ptr<Step> bind_dimension_update(const DimensionOptions& options, Binding& binding);

} // namespace lather
