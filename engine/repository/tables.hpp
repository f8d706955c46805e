// Kettle's R_* tables, and rows of them in memory.
#pragma once

#include "engine/document/node.hpp"
#include "engine/value/zone.hpp"

#include <cstdint>
#include <deque>
#include <functional>
#include <map>

namespace lather {

struct RepositoryColumn {
    enum class Kind { Name, Text, Key, Integer, Long, Real, Flag, Time };

    std::string name;
    Kind kind = Kind::Name;
    std::string path;      ///< of the element that it holds, if any
    std::string refers_to; ///< the table in which the element's text is a name or code, and this column the id
    std::string otherwise; ///< for an absent element
};

struct RepositoryTable {
    struct Index {
        std::string name;
        bool is_unique = false;
        std::vector<std::string> columns;
    };

    std::string name;
    std::vector<RepositoryColumn> columns;
    std::vector<Index> indexes;

    /// The first column is then the key.
    bool has_key() const { return columns.front().kind == RepositoryColumn::Kind::Key; }
};

const std::vector<RepositoryTable>& repository_tables();
const RepositoryTable& repository_table(std::string_view name);

/// "2024/01/31 10:20:30.000", or ISO 8601, as if in UTC. Throws ValueError.
Instant parse_kettle_time(std::string text);
std::string kettle_time_text(const CivilTime& time);

/// Cells are spelled as in Kettle's XML, and null is empty.
struct RepositoryRow {
    const RepositoryTable* table = nullptr;
    std::vector<std::string> cells;
    bool is_new = false;

    const std::string& id() const { return cells.front(); }
    const std::string& operator[](std::string_view column) const;
    std::string& operator[](std::string_view column);
};

/// Some of a repository's rows, in the order of their keys. Adding one leaves the others where they are.
class RepositoryRows {
public:
    using Row = RepositoryRow;
    using Cells = std::initializer_list<std::pair<std::string_view, std::string>>;

    /// Gives each new row its id.
    std::function<std::string(const RepositoryTable&)> next_id;

    const std::deque<Row>& all(std::string_view table) const;
    /// A cell must not change once it has been searched by.
    std::vector<const Row*> where(std::string_view table, std::string_view column, const std::string& value) const;
    /// Null if there is none.
    const Row* with_id(std::string_view table, const std::string& id) const;
    /// By CODE or else NAME: the last that is spelled exactly so, or else in any case. Null if there is none.
    const Row* named(std::string_view table, std::string_view name) const;

    void add_stored(Row row);
    /// A new row with these cells, and in its other columns what `element` has for them.
    Row& add(std::string_view table, Cells cells, const Node& element = {});
    /// Adds to `element` what the row's columns hold of it.
    void fill(Node& element, const Row& row) const;

private:
    struct Index {
        std::size_t rows_seen = 0;
        std::map<std::string, std::vector<std::size_t>> positions;
    };
    struct Held {
        std::deque<Row> rows;
        std::map<std::string, Index> indexes;
    };

    mutable std::map<std::string, Held> tables_;
};

} // namespace lather
