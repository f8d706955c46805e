"""Bulk writes have the result of writing row by row."""
import random

import pytest

from support.database_steps import keyed, table_input, table_output, with_error_hop
from support.ktr import grid, step, transformation

SERIAL = {"postgres": "serial PRIMARY KEY", "mysql": "int AUTO_INCREMENT PRIMARY KEY", "sqlite": "integer PRIMARY KEY"}


def pairs(rows, key="Integer"):
    return grid("rows", {"k": key, "v": "Integer"}, rows)


def as_lines(rows):
    return ["|".join("NULL" if value is None else str(value) for value in row) for row in rows]


def test_bad_rows_of_a_batch_go_to_the_error_hop(database, run_steps):
    database.sql("CREATE TABLE t (k int PRIMARY KEY, v int NOT NULL CHECK (v >= 0))")
    rows = [[k, k] for k in range(300)]
    rows[7][1], rows[150][0], rows[151][1], rows[299][1] = -1, 3, None, -1
    done = run_steps(**with_error_hop([pairs(rows), table_output(commit=100, use_batch=True)]),
                     connection=database.connection())
    good = [row for index, row in enumerate(rows) if index not in (7, 150, 151, 299)]
    assert [row[:2] for row in done.rows["bad"]] == [[7, -1], [3, 150], [151, None], [299, -1]]
    assert done.rows["write"] == good
    assert database.lines("SELECT * FROM t ORDER BY k") == as_lines(good)


@pytest.mark.parametrize("atomic, kept, words", [([], 200, "200 rows were committed"),
                                                 (["--atomic"], 0, "no row is committed")])
def test_a_failure_names_its_row_and_what_was_committed(database, run_steps, atomic, kept, words):
    database.sql("CREATE TABLE t (k int PRIMARY KEY, v int)")
    rows = [[k % 250, k] for k in range(300)]
    done = run_steps([pairs(rows), table_output(commit=100)], *atomic, expect=1, connection=database.connection())
    assert "row 251" in done.stderr and words in done.stderr
    assert database.lines("SELECT count(*) FROM t") == [str(kept)]


@pytest.mark.parametrize("arguments, sql", [([], "SELECT k, v FROM missing"),
                                            (["--atomic"], "SELECT 2 AS k, 1 AS v UNION ALL SELECT 2, 2")])
def test_a_failed_run_leaves_a_table_that_it_would_truncate(database, run_steps, arguments, sql):
    database.sql("CREATE TABLE t (k int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 1)")
    run_steps([table_input(sql), table_output(truncate=True)], *arguments, expect=1, connection=database.connection())
    assert database.lines("SELECT * FROM t") == ["1|1"]


@pytest.mark.parametrize("arguments", [[], ["--atomic"]])
def test_one_database_is_read_and_written_at_once(database, run_steps, arguments):
    database.sql("CREATE TABLE t (k int); CREATE TABLE d (n int); INSERT INTO d VALUES " +
                 ",".join(f"({n})" for n in range(40)))
    steps = [table_input("SELECT a.n * 40 + b.n AS k FROM d a, d b"), table_output(commit=10, copies=2, truncate=True)]
    run_steps(steps, "--batch-size", 7, *arguments, connection=database.connection())
    assert database.lines("SELECT count(DISTINCT k) FROM t") == ["1600"]


@pytest.mark.parametrize("key_type, spell", [("Integer", int), ("Number", int), ("String", "key {}".format)])
def test_repeated_keys_and_refused_rows_in_an_upsert(database, run_steps, key_type, spell):
    column = "varchar(20)" if key_type == "String" else "int"
    database.sql(f"CREATE TABLE t (id {SERIAL[database.kind]}, k {column}, v int CHECK (v <> 13))")
    generator = random.Random(1)
    rows = [[spell(generator.randrange(120)), generator.randrange(100)] for _ in range(400)]
    table = {}
    for key, value in rows:
        if value != 13:
            table[key] = value
    done = run_steps(**with_error_hop([pairs(rows, key_type), keyed("InsertUpdate", ["k"], ["k", "v"], commit=300)]),
                     connection=database.connection())
    assert [row[:2] for row in done.rows["bad"]] == [row for row in rows if row[1] == 13] != []
    assert database.lines("SELECT k, v FROM t ORDER BY id") == as_lines(table.items())


def test_keys_are_equal_when_the_database_thinks_so(database, run_steps):
    database.sql(f"CREATE TABLE t (id {SERIAL[database.kind]}, k varchar(20), v int)")
    rows = [[key, value] for value, key in enumerate(["rené", "RENE", *"abcdefghij", "rene "])]
    run_steps([pairs(rows, "String"), keyed("InsertUpdate", ["k"], [{"name": "k", "update": False}, "v"])],
              connection=database.connection())
    expected = [["rené", 12], *rows[2:-1]] if database.kind == "mysql" else rows
    assert database.lines("SELECT k, v FROM t ORDER BY id") == as_lines(expected)


def test_triggers_see_the_rows_in_order(database, run_steps):
    database.sql(f"CREATE TABLE t (k int, v int); CREATE TABLE seen (id {SERIAL[database.kind]}, k int, n int);"
                 "INSERT INTO t VALUES " + ",".join(f"({k}, 0)" for k in range(0, 20, 2)))
    note = "INSERT INTO seen (k, n) SELECT NEW.k, count(*) FROM t"
    if database.kind == "postgres":
        database.sql(f"CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {note}; RETURN NULL; END $$")
    body = {"postgres": "EXECUTE FUNCTION f()", "mysql": note, "sqlite": f"BEGIN {note}; END"}[database.kind]
    for event in ("INSERT", "UPDATE"):
        database.sql(f"CREATE TRIGGER on_{event} AFTER {event} ON t FOR EACH ROW {body}")
    run_steps([pairs([[k, 1] for k in range(20)]), keyed("InsertUpdate", ["k"], ["k", "v"])],
              connection=database.connection())
    assert database.lines("SELECT k, n FROM seen ORDER BY id") == as_lines([k, 10 + (k + 1) // 2] for k in range(20))
    run_steps([pairs([[k, 1] for k in range(20, 30)]), table_output()], connection=database.connection())
    assert database.lines("SELECT n FROM seen WHERE k >= 20 ORDER BY id") == [str(n) for n in range(21, 31)]


def test_synchronize_follows_the_order_of_the_flags(database, run_steps):
    database.sql("CREATE TABLE t (k int, v int)")
    generator = random.Random(2)
    table, rows = {}, []
    for value in range(400):
        key = generator.randrange(60)
        flag = generator.choice(["changed", "deleted", "identical"]) if key in table else "new"
        rows.append([key, value, flag])
        table = {k: v for k, v in table.items() if k != key} if flag == "deleted" else table
        table |= {key: value} if flag in ("new", "changed") else {}
    steps = [grid("rows", {"k": "Integer", "v": "Integer", "flag": "String"}, rows),
             keyed("SynchronizeAfterMerge", ["k"], ["k", "v"], operation_order_field="flag", order_insert="new",
                   order_update="changed", order_delete="deleted", perform_lookup=True)]
    run_steps(steps, connection=database.connection())
    assert database.lines("SELECT * FROM t ORDER BY k") == as_lines(sorted(table.items()))


def test_update_and_delete_as_sets(database, run_steps):
    database.sql("CREATE TABLE t (k varchar(9), v int); INSERT INTO t VALUES " +
                 ",".join(f"('{k % 20}', 0)" for k in range(40)))
    rows = [[str(k), k] for k in range(5, 25)]
    done = run_steps([pairs(rows, "String"), keyed("Update", ["k"], ["v"], error_ignored=True, ignore_flag_field="f")],
                     connection=database.connection())
    assert [row[2] for row in done.rows["write"]] == [True] * 15 + [False] * 5
    run_steps([pairs(rows[5:], "String"), keyed("Delete", ["k"])], connection=database.connection())
    assert database.lines("SELECT count(*), sum(v) FROM t") == ["20|70"]


def test_no_row_takes_a_unique_value_that_a_later_row_gives_up(database, run_steps):
    database.sql("CREATE TABLE t (k int, v int UNIQUE); INSERT INTO t VALUES " +
                 ",".join(f"({k}, {k + 1})" for k in range(10)))
    rows = [[k, k] for k in reversed(range(10))]
    done = run_steps(**with_error_hop([pairs(rows), keyed("Update", ["k"], ["v"], commit=100)]),
                     connection=database.connection())
    assert done.rows["write"] == [[0, 0]]


def test_a_table_is_reloaded_from_itself(postgres, lather, tmp_path):
    postgres.sql("CREATE TABLE t AS SELECT g AS k, repeat('x', 20000) AS v FROM generate_series(1, 1000) g")
    steps = [table_input("SELECT k, substr(v, 2) AS v FROM T WHERE k > 1"), table_output(truncate=True)]
    (tmp_path / "t.ktr").write_text(transformation(steps, connection=postgres.connection()))
    lather("run", "t.ktr", "--batch-size", 10)
    assert postgres.lines("SELECT count(*), max(length(v)) FROM t") == ["999|19999"]


def test_a_table_without_transactions_gets_each_good_row_once(mysql, run_steps):
    mysql.sql("CREATE TABLE t (k int, v int UNIQUE) ENGINE=MyISAM")
    steps = [pairs([[k, k % 15] for k in range(20)]), table_output()]
    assert "no transactions" in run_steps(steps, "--atomic", expect=1, connection=mysql.connection()).stderr
    assert len(run_steps(**with_error_hop(steps), connection=mysql.connection()).rows["bad"]) == 5
    assert mysql.lines("SELECT count(*) FROM t") == ["15"]


@pytest.mark.parametrize("extra", ["", ", id uuid"], ids=["binary", "text"])
def test_copy_stores_what_insert_does(postgres, run_steps, extra):
    postgres.sql(f"""
        CREATE TABLE s (i smallint, n numeric, m numeric(9,2), f float8, x text, b bool, y bytea, d date,
                        ts timestamp, tz timestamptz {extra});
        INSERT INTO s SELECT -g, (-7.123) ^ g / 1000, g / 7.0, g / 3.0, E'a\\\\b\\t"{{,\\r\\n\\\\.' || g, g > 3,
            '\\x005c', date '0100-01-01' + g * 90000, '2024-03-31 02:30:00.000001',
            '2024-10-27 00:30Z'::timestamptz + g * '1h'::interval FROM generate_series(0, 30) g;
        INSERT INTO s DEFAULT VALUES; CREATE TABLE t (LIKE s); CREATE TABLE u (LIKE s);
        INSERT INTO u (i) SELECT i FROM s""")
    options = {"connection": postgres.connection(), "env": {"TZ": "Europe/Berlin"}}
    run_steps([table_input("SELECT * FROM s"), table_output()], **options)
    run_steps([table_input("SELECT * FROM s"), keyed("Update", ["i"], "n m f x b y d ts tz".split(), "u",
                                                     skip_lookup=True)], **options)
    assert postgres.sql("SELECT * FROM t") == postgres.sql("SELECT * FROM s")
    assert postgres.sql("SELECT * FROM u ORDER BY i") == postgres.sql("SELECT * FROM s ORDER BY i")


@pytest.mark.parametrize("generates_keys", [True, False], ids=["statements", "arrays"])
def test_mysql_stores_every_type_and_skips_no_generated_key(mysql, run_steps, generates_keys):
    mysql.sql(r"""
        CREATE TABLE s (i int, n decimal(40,9), m decimal(9,2), f double, x text, b tinyint(1), y blob, d date,
                        ts datetime(6), tm time);
        INSERT INTO s SELECT -1 * seq, 1e20 + seq, seq / 7, seq / 3e0, concat('😀\\\'', seq), seq > 3, x'00ff',
            '1000-01-01' + INTERVAL seq * 9000 DAY, '2024-03-31 02:30:00.000001', '10:20:30'
            FROM (SELECT CAST(seq AS SIGNED) AS seq FROM seq_1_to_44) q;
        INSERT INTO s () VALUES (); CREATE TABLE t LIKE s""")
    key = ""
    if generates_keys:
        mysql.sql("ALTER TABLE t ADD id int AUTO_INCREMENT PRIMARY KEY")
        key = ", row_number() OVER (ORDER BY i)"
    run_steps([table_input("SELECT * FROM s ORDER BY i"), table_output(commit=20)], connection=mysql.connection(),
              env={"TZ": "Europe/Berlin"})
    assert mysql.sql("SELECT * FROM t") == mysql.sql(f"SELECT * {key} FROM s ORDER BY i")


@pytest.mark.parametrize("server, type, value, column, stored", [
    ("postgres", ("Number", "#.#"), "0.30000000000000004", "numeric", "0.3"),
    ("postgres", ("Number", "#.#"), "2.6749999999999994", "numeric(9,2)", "2.68"),
    ("postgres", ("Number", "#.#"), "0.00001", "text", "1e-05"),
    ("mysql", ("Number", "#.#"), "2.5", "int", "3"),
    ("mysql", ("Date", "yyyy s.SSS"), "2024 1.600", "text", "2024-01-01 00:00:01.600"),
])
def test_a_value_is_stored_the_same_alone_and_in_bulk(request, run_steps, server, type, value, column, stored):
    database = request.getfixturevalue(server)
    database.sql(f"CREATE TABLE t (v {column})")
    run_steps([grid("rows", {"v": type}, [[value]] * 21), table_output(commit=20)], connection=database.connection())
    assert database.lines("SELECT v FROM t") == [stored] * 21


def test_long_numeric_keys_given_as_text_stay_apart(database, run_steps):
    keys = range(2 ** 60, 2 ** 60 + 20)
    database.sql("CREATE TABLE t (k bigint, v int); INSERT INTO t VALUES " + ",".join(f"({k}, 0)" for k in keys))
    run_steps([pairs([[k, 0] for k in keys[::2]], "String"), keyed("Delete", ["k"])], connection=database.connection())
    assert database.lines("SELECT k FROM t ORDER BY k") == [str(k) for k in keys[1::2]]


@pytest.mark.parametrize("option, stored", [("", "1706659200000"), ("TEXT", "2024-01-31")])
def test_sqlite_dates_are_stored_and_found_in_one_form(sqlite, run_steps, option, stored):
    sqlite.sql("CREATE TABLE t (day date)")
    source = grid("rows", {"day": ("Date", "yyyy-MM-dd")}, [["2024-01-31"]] * 2)
    run_steps([source, keyed("InsertUpdate", ["day"], ["day"])],
              connection=sqlite.connection(**{"EXTRA_OPTION_SQLITE.date_class": option}))
    assert sqlite.lines("SELECT day FROM t") == [stored]


def test_bulk_loaders(postgres, mysql, run_steps):
    mapping = [{"stream_name": "k"}, {"stream_name": "w", "field_name": "v"}]
    rows = pairs([[k, 1] for k in range(5)])
    for database, type, options, first in [(postgres, "PGBulkLoader", {"load_action": "TRUNCATE"}, "0|1"),
                                           (mysql, "MySQLBulkLoader", {"ignore": True}, "0|9"),
                                           (mysql, "MySQLBulkLoader", {"replace": True}, "0|1")]:
        database.sql("DROP TABLE IF EXISTS t; CREATE TABLE t (k int PRIMARY KEY, w int); INSERT INTO t VALUES (0, 9)")
        run_steps([rows, step("load", type, connection="db", table="t", mapping=mapping, **options)],
                  connection=database.connection())
        assert database.lines("SELECT * FROM t ORDER BY k") == [first, "1|1", "2|1", "3|1", "4|1"]


def test_dimension_keys_follow_the_order_of_the_rows(database, run_steps):
    time = "datetime" if database.kind == "mysql" else "timestamp"
    database.sql(f"CREATE TABLE t (tk int PRIMARY KEY, version int, since {time}, till {time}, k int, v int)")
    generator = random.Random(3)
    rows = [[generator.randrange(80), generator.randrange(2), f"{1901 + n}"] for n in range(250)]
    current, keys = {}, []
    for key, value, _ in rows:
        if current.get(key, (None,))[0] != value:
            current[key] = value, max(keys, default=0) + 1
        keys.append(current[key][1])
    source = grid("rows", {"k": "Integer", "v": "Integer", "day": ("Date", "yyyy")}, rows)
    fields = {"key": {"name": "k", "lookup": "k"}, "date": {"name": "day", "from": "since", "to": "till"},
              "return": {"name": "tk", "creation_method": "tablemax", "version": "version"}}
    for update, more in (True, {"field": {"name": "v", "lookup": "v", "update": "Insert"}}), (False, {}):
        dimension = step("dim", "DimensionLookup", connection="db", table="t", update=update, fields=fields | more)
        assert [row[3] for row in run_steps([source, dimension], connection=database.connection()).rows["dim"]] == keys


@pytest.mark.parametrize("start", ["none", "trans_start"])
def test_a_dimension_gets_no_version_from_rows_that_come_again(database, run_steps, start):
    time = "datetime" if database.kind == "mysql" else "timestamp"
    database.sql(f"CREATE TABLE t (tk int, version int, since {time}, till {time}, k int, zip varchar(9))")
    source = grid("rows", {"k": "Integer", "zip": ("Integer", "00000"), "day": ("Date", "yyyy")}, [[1, 501, 2020]] * 3)
    dimension = step("dim", "DimensionLookup", connection="db", table="t", update=True, fields={
        "key": {"name": "k", "lookup": "k"}, "date": {"name": "day", "from": "since", "to": "till"},
        "field": {"name": "zip", "lookup": "zip", "update": "Insert"},
        "return": {"name": "tk", "creation_method": "tablemax", "version": "version"},
    }, use_start_date_alternative=True, start_date_alternative=start)
    assert [row[3] for row in run_steps([source, dimension], connection=database.connection()).rows["dim"]] == [1] * 3


def test_combinations_get_keys_in_order_and_kettles_hash(database, run_steps):
    database.sql(f"CREATE TABLE t (tk {SERIAL[database.kind]}, k varchar(9), v int, crc bigint)")
    rows = [["Aa", n % 12 or None] for n in range(30)]
    combination = step("junk", "CombinationLookup", connection="db", table="t", crc=True, crcfield="crc", fields={
        "key": [{"name": "k", "lookup": "k"}, {"name": "v", "lookup": "v"}],
        "return": {"name": "tk", "creation_method": "autoinc"}})
    for _ in range(2):
        done = run_steps([pairs(rows, "String"), combination], connection=database.connection())
        assert [row[2] for row in done.rows["junk"]] == [n % 12 + 1 for n in range(30)]
    assert database.lines("SELECT crc FROM t WHERE tk < 3 ORDER BY tk") == [str(2112 ^ 16), str(2112 ^ 1)]
