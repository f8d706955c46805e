import pytest

from support.entries import entry, lines, put

SETUP = "CREATE TABLE item (id INTEGER, name VARCHAR(9)); INSERT INTO item VALUES (1, 'a'), (2, 'b');"


@pytest.fixture
def on_database(job, database):
    database.sql(SETUP)
    return lambda *entries, **options: job(*({"connection": "db"} | each for each in entries),
                                           connection=database.connection(), **options)


def test_a_script_from_a_file_that_windows_saved(on_database, database, tmp_path):
    script = "-- one; two\r\nSELECT * FROM item;\r\nUPDATE item SET name = '${WHO};' WHERE id = 1;\r\n"
    put(tmp_path, {"load.sql": script.encode("utf-16")})
    on_database(entry("SQL", sqlfromfile="T", sqlfilename="load.sql", useVariableSubstitution="T"),
                entry("SQL", sql="DELETE FROM item WHERE id = 2;", sendOneStatement="T", sqlfilename="${STALE}"),
                variables={"WHO": "张三"})
    assert database.lines("SELECT * FROM item") == ["1|张三;"]


def test_truncating(on_database, database):
    assert "absent" in on_database(entry("TRUNCATE_TABLES", fields=lines("item", "absent")), expect=1)
    assert database.lines("SELECT count(*) FROM item") == ["2"]
    on_database(entry("TABLE_EXISTS", tablename="item"), entry("TRUNCATE_TABLES", arg_from_previous=True),
                entry("EVAL_TABLE_CONTENT", tablename="item", success_condition="rows_count_equal", limit=0),
                rows=[["item"]])
    on_database(entry("TABLE_EXISTS", tablename="absent"), expect=1)


@pytest.mark.parametrize("clears, words", [(True, "a b"), (False, "earlier a b")])
def test_the_rows_of_a_query_join_the_result(on_database, tmp_path, clears, words):
    on_database(entry("EVAL_TABLE_CONTENT", is_custom_sql=True, custom_sql="SELECT name FROM item ORDER BY id",
                      success_condition="rows_count_greater", limit=1, add_rows_result=True, clear_result_rows=clears),
                entry("SHELL", insertScript=True, script='echo "$@" > out', arg_from_previous=True), rows=[["earlier"]])
    assert (tmp_path / "out").read_text().strip() == words


def test_every_connection_is_tried(job, sqlite):
    trials = [{"name": name, "waitfor": 5, "waittime": "millisecond"} for name in ("first", "db", "last")]
    log = job(entry("CHECK_DB_CONNECTIONS", connections={"connection": trials}),
              connection=sqlite.connection(), expect=1)
    assert "'first'" in log and "'last'" in log
