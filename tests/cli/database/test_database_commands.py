"""`lather encr` and `lather sql`."""
from support.database_steps import keyed, table_input, table_output
from support.kjb import call, gate
from support.ktr import grid, step, text_output, transformation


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


def test_each_run_takes_its_range_from_the_last_good_one(database, lather, run_steps, tmp_path):
    log = {"connection": "db", "table": "runs",
           "field": {"id": "LINES_WRITTEN", "enabled": True, "name": "given", "subject": "rows"}}
    layout = {"connection": database.connection(), "info": {"log": {"trans-log-table": log}}}
    facts = step("facts", "SystemInfo", fields={"field": [
        {"name": name, "type": name} for name in ("batch ID", "start date range", "end date range")]})
    steps = [grid("rows", {"k": "Integer"}, [[1], [2]]), facts]
    database.sql(needed_sql(lather, tmp_path, steps, **layout))
    first = run_steps(steps, **layout).rows["facts"][0]
    run_steps([*steps, table_output("missing")], expect=1, **layout)
    third = run_steps(steps, **layout).rows["facts"][0]
    assert first[2].startswith("1900") and third[2] == first[3] and third[1] == first[1] + 2
    assert database.lines("SELECT status, errors, given FROM runs ORDER BY id_batch") == [
        "end|0|2", "stop|1|2", "end|0|2"]
    assert database.lines("SELECT status FROM runs WHERE log_field LIKE '%missing%'") == ["stop"]


def test_a_job_has_a_log_table_too_and_passes_its_batch_id_down(database, project, lather, tmp_path):
    project.steps("facts.ktr", [step("facts", "SystemInfo", fields={"field": {"name": "id", "type": "job batch ID"}}),
                                text_output("write", "notes", append=True)])
    project.job("main.kjb", [call("facts", "facts.ktr"), gate("gate")], connection=database.connection(),
                pass_batchid=True, **{"job-log-table": {"connection": "db", "table": "jobs"}})
    database.sql(lather("sql", "main.kjb").stdout)
    project.run(expect=1)
    project.open("gate")
    project.run()
    assert database.lines("SELECT id_job, jobname, status, errors FROM jobs ORDER BY id_job") == [
        f"{int(project.notes()[0])}|test|end|1", f"{int(project.notes()[1])}|test|end|0"]
    assert database.lines("SELECT errors FROM jobs WHERE log_field LIKE '%open-gate%'") == ["1"]
