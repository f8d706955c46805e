"""Lookups, joins and users' own SQL."""
import pytest

from support.database_steps import keyed, table_input, through_odbc, with_error_hop
from support.ktr import grid, step


def numbers(values):
    return grid("rows", {"k": "Integer"}, [[value] for value in values])


@pytest.mark.parametrize("options", [{}, {"cache": True}, {"cache": True, "cache_load_all": True}])
@pytest.mark.parametrize("copies", [1, 2, 9])
def test_a_batch_of_keys_finds_the_first_match_of_each(database, run_steps, options, copies):
    database.sql("CREATE TABLE t (k int, v int); INSERT INTO t VALUES " +
                 ",".join(f"({k}, {k * 10 + n})" for k in range(30) for n in range(copies if k % 3 else 1)))
    keys = [n * 7 % 35 + n % 2 for n in range(60)]
    lookup = keyed("DBLookup", ["k"], [{"name": "v", "type": "Integer", "default": -1}],
                   lookup={"orderby": "v" if "cache_load_all" in options else "v DESC"}, **options)
    done = run_steps([numbers(keys), lookup], "--batch-size", 25, connection=database.connection())
    assert done.rows["write"] == [[k, k * 10 + (copies - 1 if k % 3 else 0) if k < 30 else -1] for k in keys]


@pytest.mark.parametrize("keeps, found", [("N", [[7, "08"], [-1, None]]), ("Y", [["7", 8], ["-1", None]])])
def test_a_looked_up_field_has_its_columns_type(database, run_steps, keeps, found):
    database.sql("CREATE TABLE t (k int, n int, s varchar(9)); INSERT INTO t VALUES (1, 7, '08')")
    lookup = keyed("DBLookup", ["k"], [{"name": "n", "type": "String", "default": -1},
                                       {"name": "s", "type": "Integer"}])
    done = run_steps([numbers([1, 2]), lookup], "--var",
                     f"KETTLE_COMPATIBILITY_DB_LOOKUP_USE_FIELDS_RETURN_TYPE_CHOSEN_IN_UI={keeps}",
                     connection=database.connection())
    assert [row[1:] for row in done.rows["write"]] == found


def test_a_lookup_in_columns_that_declare_no_type(sqlite, run_steps):
    sqlite.sql("CREATE TABLE s (k, v); INSERT INTO s VALUES (1, 7); CREATE VIEW t AS SELECT k, v * 2 AS v FROM s")
    done = run_steps([numbers([1, 2]), keyed("DBLookup", ["k"], ["v"])], connection=sqlite.connection())
    assert done.rows["write"] == [[1, 14], [2, None]]


def test_a_lookup_in_a_table_that_the_run_makes(database, run_steps):
    make = step("make", "ExecSQL", connection="db", execute_each_row=True,
                sql="CREATE TABLE t (k int, v int); INSERT INTO t VALUES (1, 7)")
    done = run_steps([numbers([1]), make, keyed("DBLookup", ["k"], [{"name": "v", "type": "Integer"}])],
                     connection=database.connection())
    assert done.rows["write"] == [[1, 7]]


def test_a_join_that_writes_does_so_once_for_each_row(database, run_steps):
    database.sql("CREATE TABLE t (k int CHECK (k <> 12))")
    queries = ["INSERT INTO t VALUES (?) RETURNING k"]
    if database.kind == "mysql":
        database.sql("DELIMITER //\nCREATE FUNCTION f(k int) RETURNS int BEGIN INSERT INTO t VALUES (k); RETURN k; END")
        queries.append("SELECT f(?)")
    for sql in queries:
        join = step("join", "DBJoin", connection="db", sql=sql, parameter={"field": {"name": "k"}})
        done = run_steps(**with_error_hop([numbers(range(20)), join]), connection=database.connection())
        assert [row[0] for row in done.rows["bad"]] == [12]
    assert database.lines("SELECT count(*) FROM t") == [str(19 * len(queries))]


def test_a_key_that_the_database_refuses_fails_only_its_rows(postgres, run_steps):
    ids = [f"{n:032x}" for n in range(12)]
    postgres.sql("CREATE TABLE t (k uuid, v int); INSERT INTO t VALUES " + ",".join(f"('{k}', 1)" for k in ids))
    source = grid("rows", {"k": "String"}, [[k] for k in [*ids[:5], "no", *ids[5:], "no"]])
    done = run_steps(**with_error_hop([source, keyed("DBLookup", ["k"], ["v"], cache=True)]),
                     connection=postgres.connection())
    assert done.rows["write"] == [[k, 1] for k in ids]
    assert [row[0] for row in done.rows["bad"]] == ["no", "no"]


def test_more_queries_than_are_sent_ahead(database, run_steps):
    database.sql("CREATE TABLE t (v int); INSERT INTO t VALUES (0), (1), (2)")
    join = step("join", "DBJoin", connection="db", sql="SELECT v FROM t WHERE v < ? ORDER BY v; -- why?", rowlimit=2,
                outer_join=True, parameter={"field": {"name": "k"}})
    keys = [n % 4 for n in range(1500)]
    done = run_steps([numbers(keys), join], connection=database.connection())
    assert done.rows["join"] == [[k, v] for k in keys for v in list(range(k))[:2] or [None]]


@pytest.mark.parametrize("arguments", [[], ["--atomic"]])
def test_a_query_that_fails_for_one_row(postgres, run_steps, arguments):
    join = step("join", "DBJoin", connection="db", sql="SELECT 60 / ? AS v", parameter={"field": {"name": "k"}})
    layout = with_error_hop([numbers([1, 2, 0, 3]), join])
    done = run_steps(layout.pop("steps"), *arguments, **layout, connection=postgres.connection())
    assert done.rows["join"] == [[1, 60], [2, 30], [3, 20]]
    assert "division by zero" in done.rows["bad"][0][2]


def test_a_text_parameter_may_stand_anywhere(database, run_steps):
    source = grid("rows", {"a": "String", "b": "String"}, [[None, "7"], ["x", "7"]])
    read = table_input("SELECT 'hit' AS v WHERE ? IS NULL AND '7' = ?", lookup="rows", execute_each_row=True)
    assert run_steps([source, read], "--atomic", connection=database.connection()).rows["read"] == [["hit"]]


def test_a_limit_ends_a_huge_query(database, run_steps):
    database.sql("CREATE TABLE t (v int); INSERT INTO t VALUES " + ",".join(f"({n})" for n in range(100)))
    read = table_input("SELECT 1 AS v FROM t a, t b, t c, t d, t e, t f", limit=3)
    assert run_steps([read], connection=database.connection()).rows["read"] == [[1]] * 3


def test_pasted_values_stay_text(database, run_steps):
    database.sql("CREATE TABLE t (a varchar(50), b varchar(50))")
    values = ["O'Neil", "back\\", "x'); DROP TABLE t; --", "what?"]
    script = step("sql", "ExecSQL", connection="db", sql="INSERT INTO t VALUES ('?', ?);", execute_each_row=True,
                  quoteString=True, arguments={"argument": [{"name": "s"}] * 2})
    run_steps([grid("rows", {"s": "String"}, [[value] for value in values]), script], connection=database.connection())
    stored = run_steps([table_input("SELECT * FROM t")], connection=database.connection()).rows["read"]
    assert stored == [[value, value] for value in values]


def test_pasted_values_stay_inside_a_do_block(postgres, run_steps):
    postgres.sql("CREATE TABLE t (a text)")
    script = step("sql", "ExecSQL", connection="db", sql="DO $$ BEGIN INSERT INTO t VALUES ('?'); END $$",
                  execute_each_row=True, arguments={"argument": {"name": "s"}})
    done = run_steps(**with_error_hop([grid("rows", {"s": "String"}, [["it's"], ["a $$ b"]]), script]),
                     connection=postgres.connection())
    assert postgres.lines("SELECT a FROM t") == ["it's"]
    assert "would end" in done.rows["bad"][0][2]


def test_a_script_keeps_the_body_of_a_trigger_whole(sqlite, run_steps):
    sql = """CREATE TABLE t (v int); CREATE TABLE u (v int);
        CREATE TRIGGER g AFTER INSERT ON t BEGIN INSERT INTO u SELECT CASE WHEN 1 THEN 5 END; DELETE FROM t; END;
        INSERT INTO t VALUES (1); SELECT * FROM u; -- done;"""
    script = step("sql", "ExecSQL", connection="db", sql=sql, insert_field="inserted", read_field="read")
    assert run_steps([script], connection=sqlite.connection()).rows["sql"] == [[1, 1]]
    assert sqlite.lines("SELECT v FROM u") == ["5"]


def test_a_postgres_procedure_with_out_arguments(postgres, run_steps):
    postgres.sql("CREATE PROCEDURE p(INOUT k bigint, OUT half float8) LANGUAGE plpgsql AS "
                 "$$ BEGIN half = k / 2.0; k = k + 1; COMMIT; END $$")
    call = step("call", "DBProc", connection="db", procedure="p", lookup={"arg": [
        {"name": "k", "direction": "INOUT"}, {"name": "half", "direction": "OUT", "type": "Number"}]})
    done = run_steps([numbers([3, None]), call], connection=postgres.connection())
    assert done.rows["call"] == [[4, 1.5], [None, None]]


def test_a_mysql_function_and_a_sequence(mysql, run_steps):
    mysql.sql("CREATE FUNCTION twice(k int) RETURNS int RETURN 2 * k; CREATE SEQUENCE s START WITH 7")
    call = step("call", "DBProc", connection="db", procedure="twice", lookup={"arg": {"name": "k", "direction": "IN"}},
                result={"name": "r", "type": "Integer"})
    count = step("count", "Sequence", connection="db", use_database=True, use_counter=False, seqname="s")
    done = run_steps([numbers([3, None]), call, count], connection=mysql.connection())
    assert done.rows["count"] == [[3, 6, 7], [None, None, 8]]


def test_a_listed_tables_sql_makes_it_again(database, run_steps):
    database.sql("CREATE TABLE t (a int, b varchar(9), c decimal(9,2), PRIMARY KEY (b, a))")
    names = step("names", "GetTableNames", connection="db", includeTable=True, includeProcedure=True,
                 includeSynonym=True, tablenamefieldname="name", sqlcreationfieldname="sql")
    [[name, sql]] = run_steps([names], connection=database.connection()).rows["names"]
    assert name == "t" and "VARCHAR(9)" in sql and "(9, 2)" in sql and "PRIMARY KEY (b, a)" in sql
    database.sql("DROP TABLE t;" + sql)
    assert run_steps([names], connection=database.connection()).rows["names"] == [[name, sql]]


def test_odbc_describes_tables(postgres, run_steps):
    postgres.sql("CREATE TABLE p (a int PRIMARY KEY); CREATE TABLE t (a int REFERENCES p, b varchar(9) PRIMARY KEY)")
    names = step("names", "GetTableNames", connection="db", includeTable=True, tablenamefieldname="name",
                 schemaname="public", sqlcreationfieldname="sql")
    native = run_steps([names], connection=postgres.connection()).rows["names"]
    assert run_steps([names], connection=through_odbc(postgres)).rows["names"] == native


def test_an_sql_file_rebuilds_the_table(database, run_steps, tmp_path):
    fields = {"order": "Integer", "the name": "String", "price": ("BigNumber", "#.#"), "at": ("Date", "yyyy-MM-dd HH")}
    source = grid("rows", fields, [[1, "O'Neil \\ 张", "1.5", "2024-01-31 10"], [None] * 4])
    write = step("file", "SQLFileOutput", connection="db", table="t", create=True, truncate=True, StartNewLine=True,
                 file={"name": tmp_path / "dump", "extention": "sql"})
    done = run_steps([source, write], connection=database.connection())
    database.sql((tmp_path / "dump.sql").read_text())
    stored = run_steps([table_input("SELECT * FROM t")], connection=database.connection()).rows["read"]
    assert stored[1] == [None] * 4 and stored[0][:2] == done.rows["rows"][0][:2]
    assert float(stored[0][2]) == 1.5 and stored[0][3].startswith("2024-01-31T10:00:00")
