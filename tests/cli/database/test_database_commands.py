"""`lather encr` and `lather sql`."""
from support.database_steps import keyed, table_input, table_output
from support.ktr import transformation


def test_encr_writes_kettles_form(lather):
    expected = "Encrypted 2be98afc86aa79790a754bd75dd80aace\n"
    assert lather("encr", "etl-secret").stdout == expected
    assert lather("encr", env={"LATHER_PASSWORD": "etl-secret"}).stdout == expected


def needed_sql(lather, tmp_path, steps, **layout):
    (tmp_path / "design.ktr").write_text(transformation(steps, **layout))
    return lather("sql", "design.ktr").stdout


def test_sql_creates_and_widens_what_the_outputs_need(database, lather, run_steps, tmp_path):
    database.sql("CREATE TABLE s (k int, name varchar(30), price decimal(12,3)); CREATE TABLE u (name varchar(5));"
                 "INSERT INTO s VALUES (1, 'a rather long name', 123456789.125)")
    steps = [table_input("SELECT * FROM s"), table_output("u", "append"),
             keyed("InsertUpdate", ["name"], ["k", "name", {"name": "order", "rename": "price"}])]
    sql = needed_sql(lather, tmp_path, steps, connection=database.connection())
    assert "CREATE INDEX" in sql and database.lines("SELECT count(*) FROM u") == ["0"]
    database.sql(sql)
    assert needed_sql(lather, tmp_path, steps, connection=database.connection()) == "-- The tables need no change.\n"
    run_steps(steps, connection=database.connection())
    assert database.lines("SELECT * FROM t UNION ALL SELECT * FROM u") == ["a rather long name|1|123456789.125"] * 2
