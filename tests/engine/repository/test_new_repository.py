"""Repositories that Lather makes, on each database."""
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.kjb import entry, job, variable_row
from support.ktr import generator, grid, step, text_output, transformation
from support.repositories import OBJECTS, RECORDED, differing, list_repository, options

LOGIN = ["-rep=new", "-user=admin", "-pass=admin"]


@pytest.fixture
def repo(lather, tmp_path):
    """Gives a function that runs `lather repo COMMAND` on a new repository in a database."""
    def make(database):
        list_repository(tmp_path, database.connection())
        lather("repo", "init", "new")
        return lambda command, *arguments, **more: lather("repo", command, "new", *arguments, **more)
    return make


@pytest.fixture
def save(tmp_path):
    def write(name, steps, **layout):
        file = tmp_path / f"{name}.ktr"
        file.write_text(transformation(steps, info={"name": name} | layout.pop("info", {}), **layout), encoding="utf-8")
        return file
    return write


def test_each_object_survives_import_and_export(repo, database, tmp_path):
    run = repo(database)
    assert run("import", RECORDED / "objects").stderr == ""
    assert run("list", "--dir", "/staging").stdout.splitlines() == [
        "transformation /staging/load_customers", "transformation /staging/load_orders", "job /staging/nightly"]
    run("export", "files")
    for name in OBJECTS:
        changes = differing(options(RECORDED / "objects" / name), options(tmp_path / "files" / name))
        assert all("maxdate" in path and texts == ("0.0", "0") for path, texts in changes.items()), changes
    assert "already holds a repository" in run("init", expect=1).stderr
    assert "--replace" in run("export", "files", expect=1).stderr


def test_the_tables_have_kettles_columns(repo, postgres):
    query = ("SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'public' "
             "ORDER BY table_name, ordinal_position")
    postgres.sql((RECORDED / "postgres.sql").read_text(encoding="utf-8"))
    kettles = postgres.lines(query)
    repo(postgres.reset())
    assert postgres.lines(query) == kettles


def test_importing_processes_do_not_clash(repo, database, save):
    run = repo(database)
    database.sql("DELETE FROM R_STEP_TYPE")
    files = [save(f"t{number}", [grid("rows", {"n": "Integer"}, [[number]] * 200), step("end", "Dummy")])
             for number in range(6)]
    with ThreadPoolExecutor(len(files)) as pool:
        list(pool.map(lambda file: run("import", file, "--dir", "/a/b"), files))
    assert len(run("list").stdout.splitlines()) == 6
    assert database.lines("SELECT count(*) - count(DISTINCT CODE) FROM R_STEP_TYPE") == ["0"]
    assert database.lines("SELECT count(*) FROM R_DIRECTORY") == ["2"]
    assert database.lines("SELECT count(*) FROM R_STEP_ATTRIBUTE WHERE CODE = 'item_0' GROUP BY ID_STEP, VALUE_STR") \
        == ["200"] * 6


def test_a_save_is_all_or_nothing_and_keeps_the_id(repo, database, save):
    run = repo(database)
    run("import", save("first", [generator("old", 1)]), save("second", [generator("other", 1)]))
    steps = "SELECT ID_TRANSFORMATION, ID_STEP FROM R_STEP ORDER BY 1"
    newer = save("first", [generator("new", 2)])
    assert "transformation /first exists" in run("import", newer, expect=1).stderr
    done = run("import", newer, save("third", [step("odd", "Telepathy")]), "--replace", expect=1)
    assert "nothing was saved: transformation /third: step 'odd'" in done.stderr and "'Telepathy'" in done.stderr
    assert database.lines(steps) == ["1|1", "2|2"]

    database.sql("INSERT INTO R_TRANS_LOCK VALUES (1, 1, 1, 'being edited', NULL)")
    assert "'being edited'" in run("import", newer, "--replace", expect=1).stderr
    database.sql("DELETE FROM R_TRANS_LOCK")
    run("import", newer, "--replace")
    assert database.lines(steps) == ["1|3", "2|2"]
    assert database.lines("SELECT count(*) FROM R_STEP_ATTRIBUTE WHERE ID_STEP = 1") == ["0"]


def test_a_value_too_long_for_its_column_is_refused(repo, mysql, save):
    test = {"leftvalue": "text", "function": "IN LIST", "value": {"type": "String", "text": "a;" * 200}}
    file = save("long", [generator("rows", 1), step("filter", "FilterRows", compare={"condition": test})])
    assert "R_VALUE.VALUE_STR" in repo(mysql)("import", file, expect=1).stderr


def test_a_connection_is_replaced_only_when_asked(repo, sqlite, save):
    def importing(name, host, *arguments, **more):
        connection = {"name": "dw", "type": "MYSQL", "access": "Native", "server": host, "password": "hunter2"}
        done = run("import", save(name, [generator("rows", 1)], connection=connection), *arguments, **more)
        return done.stderr, sqlite.lines("SELECT ID_DATABASE, HOST_NAME FROM R_DATABASE WHERE PASSWORD LIKE 'Encr%'")

    run = repo(sqlite)
    assert importing("a", "live") == importing("b", "live") == ("", ["1|live"])
    message, stored = importing("c", "test", expect=1)
    assert "connection 'dw' differs in its server" in message and stored == ["1|live"]
    assert importing("c", "test", "--connections", "keep") == ("", ["1|live"])
    assert importing("d", "test", "--connections", "replace") == ("", ["1|test"])


def test_what_kettle_has_no_code_for_is_kept_and_named(repo, sqlite, save, tmp_path):
    run = repo(sqlite)
    groups = {"group": {"name": "plugin", "attribute": {"key": "k", "value": "v"}}}
    file = save("odd", [generator("rows", 1, future={"part": ["a", "b"]}, attributes=groups)])
    assert "only Lather will read these options as they are written: part" in run("import", file).stderr
    assert sqlite.lines("SELECT VALUE_STR FROM R_STEP_ATTRIBUTE WHERE CODE LIKE '_ATTR_%'") == ["v"]
    run("export", "files")
    assert options(file).items() <= options(tmp_path / "files/odd.ktr").items()


def test_a_long_list_survives(repo, sqlite, save, tmp_path):
    run = repo(sqlite)
    file = save("long", [grid("rows", {"n": "Integer"}, [[number] for number in range(12_000)])])
    assert run("import", file).stderr == ""
    run("export", "files")
    assert options(file).items() <= options(tmp_path / "files/long.ktr").items()


def test_shared_objects_survive_where_flags_are_letters(lather, database, save, tmp_path):
    list_repository(tmp_path, database.connection(SUPPORTS_BOOLEAN_DATA_TYPE="N"))
    shared = {
        "partitionschemas": {"partitionschema": {"name": "p", "partition": [{"id": "a"}, {"id": "b"}],
                                                 "dynamic": True}},
        "slaveservers": {"slaveserver": {"name": "s", "hostname": "worker", "master": False}},
        "clusterschemas": {"clusterschema": {"name": "c", "slaveservers": {"name": "s"}}}}
    partitioning = {"method": "ModPartitioner", "schema_name": "p", "field_name": "text"}
    file = save("parts", [generator("rows", 1, partitioning=partitioning, distribute=False)], info=shared)
    for command in (["init", "new"], ["import", "new", file], ["export", "new", "files"]):
        lather("repo", *command)
    assert options(file).items() <= options(tmp_path / "files/parts.ktr").items()
    assert database.lines("SELECT DISTRIBUTE FROM R_STEP") == ["N"]
    assert database.lines("SELECT * FROM R_TRANS_PARTITION_SCHEMA") == ["1|1|1"]


def test_tables_without_transactions_are_not_written(repo, mysql, save):
    run = repo(mysql)
    mysql.sql("ALTER TABLE R_STEP_ATTRIBUTE DROP INDEX IDX_RSAT, ENGINE = MyISAM")
    assert "InnoDB" in run("import", save("any", [generator("rows", 1)]), expect=1).stderr


def test_codes_follow_kettle_where_lists_nest(repo, sqlite, save):
    mapping = {"input": {"mapping": [{"input_step": "a"}, {"connector": [{"parent": "p"}, {"parent": "q"}]}]}}
    repo(sqlite)("import", save("nested", [
        step("map", "Mapping", mappings=mapping), step("join", "MultiwayMergeJoin", step0="x", step1="y"),
        step("check", "Validator", validator_field={"name": "f", "allowed_value": {"value": ["u", "v"]}})]))
    assert set(sqlite.lines("SELECT CODE, NR, VALUE_NUM, VALUE_STR FROM R_STEP_ATTRIBUTE")) == {
        "input_input_step|0|0|a", "input_nr_renames|0|0|NULL", "input_nr_renames|1|2|NULL",
        "input_rename_parent_0|1|0|p", "input_rename_parent_1|1|0|q", "step0|0|0|x", "step1|0|0|y",
        "validator_field_name|0|0|f", "validator_field_value_1|0|0|u", "validator_field_value_2|0|0|v"}


def test_children_are_found_by_name_file_and_id(lather, repo, sqlite, tmp_path):
    project = tmp_path / "project"
    (project / "sub").mkdir(parents=True)
    (project / "sub/child.ktr").write_text(transformation([
        variable_row(text="${Internal.Entry.Current.Directory}"), text_output("out", "seen", append=True)]))
    (project / "main.kjb").write_text(job([
        entry("name", "TRANS", specification_method="rep_name", directory="/sub", transname="child"),
        entry("file", "TRANS", filename="${Internal.Entry.Current.Directory}/sub/child.ktr"),
        entry("id", "TRANS", specification_method="rep_ref", trans_object_id=77, directory="/sub", transname="child")]))
    run = repo(sqlite)
    run("import", project, "--dir", "/team")
    lather("kitchen", *LOGIN, "-dir=/team", "-job=main")
    assert (tmp_path / "seen").read_text() == "/team/sub\n" * 3

    sqlite.sql("UPDATE R_JOBENTRY_ATTRIBUTE SET VALUE_STR = CASE CODE WHEN 'specification_method' THEN 'rep_ref' "
               "WHEN 'trans_object_id' THEN '1' ELSE 'stale' END WHERE ID_JOBENTRY = 4")
    lather("kitchen", *LOGIN, "-dir=/team", "-job=main")
    run("export", "files")
    assert len(re.findall("<transname>child<", (tmp_path / "files/team/main.kjb").read_text())) == 2


def test_init_takes_its_password_from_the_environment(lather):
    lather("repo", "init", "jdbc:sqlite:etl.db", env={"KETTLE_PASSWORD": "s3cret"})
    lather("pan", "-rep=jdbc:sqlite:etl.db", "-user=admin", "-pass=s3cret", "-listdir")
    lather("pan", "-rep=jdbc:sqlite:etl.db", "-user=admin", "-pass=admin", "-listdir", expect=7)
