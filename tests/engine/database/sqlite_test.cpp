#include "engine/database/catalogue.hpp"
#include "engine/database/sift.hpp"
#include "engine/value/iso.hpp"

#include <catch2/catch.hpp>

#include <thread>

namespace lather {
namespace {

using Catch::Contains;

std::unique_ptr<Database> database_with(std::string script, const Zone& zone = Zone()) {
    return open_database({.database = ":memory:", .initial_sql = std::move(script)}, zone, Cancellation());
}

WriteTarget target_t(Database& database) {
    return {"t", database.describe_table({"", "t"})->columns};
}

Batch row_of(Type type, const Value& value) {
    return {{Column::repeated(type, value, 1)}, 1};
}

Column integers(std::vector<std::int64_t> values) {
    return {Type::Integer, std::move(values)};
}

} // namespace

TEST_CASE("SQLite cells are read in their declared types") {
    const auto database = database_with(
        "CREATE TABLE t (i INT, d DECIMAL(10,2), s VARCHAR(5), day DATE, at TIMESTAMP, b BOOLEAN, r REAL);"
        "INSERT INTO t VALUES (1, 12.5, '张;', '2024-01-31', 1706696430123, 1, 2), (NULL, 3, '', '', NULL, 0, 0.5)");
    CHECK(query_texts(*database, "SELECT * FROM t") ==
          TextRows{{"1", "12.50", "张;", "2024-01-31", "2024-01-31T10:20:30.123", "true", "2"},
                   {"", "3.00", "", "", "", "false", "0.5"}});
    CHECK_FALSE(database->query("SELECT s FROM t")->rest()[0].is_null(1));
}

TEST_CASE("an expression takes the widest type among its values") {
    const auto database = database_with("");
    const std::string sql = "SELECT NULL, 1 UNION ALL SELECT 1, 2 UNION ALL SELECT 1.5, 3";
    CHECK(database->describe(sql)[0].type == SqlType::Double);
    CHECK(database->describe(sql)[1].type == SqlType::BigInt);
    CHECK(query_texts(*database, sql) == TextRows{{"", "1"}, {"1", "2"}, {"1.5", "3"}});
}

TEST_CASE("a SQLite value that does not fit its column is named") {
    const auto [type, value, message] = GENERATE(table<std::string, std::string, std::string>({
        {"INT", "'abc'", "'abc'"},
        {"INT", "1.5", "'1.5'"},
        {"DECIMAL(5,2)", "'n/a'", "'n/a'"},
        {"BOOLEAN", "2", "'2'"},
        {"DATE", "20240131", "20240131"},
        {"DATE", "'31/01/2024'", "'31/01/2024'"},
        {"TEXT", "x'ff'", "UTF-8"},
    }));
    const auto database = database_with("CREATE TABLE t (v " + type + "); INSERT INTO t VALUES (" + value + ")");
    CHECK_THROWS_WITH(database->query("SELECT v FROM t")->rest(), Contains("column 'v', row 1") && Contains(message));
}

TEST_CASE("a decimal that SQLite would round is refused, except by a text column") {
    const std::string digits = "12345678901234567890.12";
    const auto numeric = database_with("CREATE TABLE t (v DECIMAL(30,2))");
    CHECK_THROWS_WITH(numeric->insert(target_t(*numeric), row_of(Type::BigNumber, *Decimal::parse(digits))),
                      Contains("lose digits"));
    CHECK_THROWS_WITH(numeric->insert(target_t(*numeric), row_of(Type::String, digits)), Contains("lose digits"));
    const auto text = database_with("CREATE TABLE t (v TEXT)");
    text->insert(target_t(*text), row_of(Type::BigNumber, *Decimal::parse(digits)));
    CHECK(query_texts(*text, "SELECT v FROM t") == TextRows{{digits}});
}

TEST_CASE("a time in a daylight-saving gap is copied unchanged") {
    const auto database = database_with("CREATE TABLE t (v TIMESTAMP); INSERT INTO t VALUES ('2024-03-31 02:30:00')",
                                        Zone::named("Europe/Berlin"));
    database->insert(target_t(*database), database->query("SELECT v FROM t")->rest());
    CHECK(query_texts(*database, "SELECT v || '' FROM t")[1][0] == "2024-03-31 02:30:00");
}

TEST_CASE("tables are described with their keys") {
    const auto database = database_with("CREATE TABLE p (a INT, b INT, PRIMARY KEY (b, a)); CREATE VIEW v AS SELECT 1;"
                                        "CREATE TABLE c (id INTEGER PRIMARY KEY, x INT NOT NULL, y NUMERIC(9,3),"
                                        "FOREIGN KEY (x, y) REFERENCES p)");
    CHECK(database->list_tables().size() == 3);
    CHECK(database->list_tables()[2].is_view);
    CHECK_FALSE(database->describe_table({"", "missing"}));
    const TableInfo table = *database->describe_table({"", "c"});
    CHECK((table.columns[0].key && table.columns[0].has_default && !table.columns[1].nullable));
    CHECK((table.columns[2].precision == 9 && table.columns[2].scale == 3));
    REQUIRE(table.foreign_keys.size() == 1);
    CHECK(table.foreign_keys[0].parent == TableName{"", "p"});
    CHECK(table.foreign_keys[0].parent_columns == std::vector<std::string>{"b", "a"});
}

TEST_CASE("sifting stores every good row, and an upsert follows the order of the rows") {
    const auto database = database_with("CREATE TABLE t (k INT, v INT CHECK (v > 0))");
    const WriteTarget target = target_t(*database);
    database->begin();
    const Faults faults =
        write_sifting(*database, Batch({integers({1, 2, 1, 3, 2}), integers({1, -1, 3, 4, -5})}, 5), true,
                      [&](const Batch& part, std::size_t /*first*/) { database->upsert(target, {0}, part); });
    REQUIRE(faults.size() == 2);
    CHECK((faults[0].row == 1 && faults[1].row == 4));
    CHECK(query_texts(*database, "SELECT * FROM t") == TextRows{{"1", "3"}, {"3", "4"}});
    database->rollback();
    CHECK(query_texts(*database, "SELECT * FROM t").empty());
}

TEST_CASE("a stop ends an endless query") {
    const auto database = database_with("");
    const std::jthread stopper([stop = database->cancellation()] { stop.request(); });
    CHECK_THROWS_AS(database->query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n"),
                    Cancelled);
}

} // namespace lather
