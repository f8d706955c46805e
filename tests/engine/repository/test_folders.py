"""File repositories, projects that came out of a repository, and paths from another machine."""
import pytest

from support.kjb import entry, job, variable_row
from support.ktr import step, text_output, transformation, xml
from support.repositories import list_repository, write_properties


def by_name(directory, name="child"):
    return entry(name, "TRANS", specification_method="rep_name", directory=directory, transname=name)


@pytest.fixture
def put(tmp_path):
    def write(path, text):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    return write


def saying(text, output="seen", **info):
    return transformation([variable_row(text=text), text_output("out", output, append=True)], info=info)


def test_a_file_repository(lather, put, sqlite, tmp_path):
    put("etl/jobs/main.kjb", job([by_name("${Internal.Entry.Current.Directory}/../steps"),
                                  entry("sql", "SQL", connection="db", sql="CREATE TABLE made (a INT)")]))
    put("etl/steps/child.ktr", saying("${Internal.Entry.Current.Directory}"))
    put("etl/db.kdb", xml("connection", sqlite.connection()))
    (tmp_path / "etl/steps/loop").symlink_to(tmp_path / "etl")
    list_repository(tmp_path, base_directory=f"file://{tmp_path}/etl", read_only=True)
    lather("kitchen", "-rep=new", "-dir=/jobs", "-job=main")
    assert (tmp_path / "seen").read_text() == "/steps\n" and sqlite.lines("SELECT count(*) FROM made") == ["0"]
    assert lather("repo", "list", "new").stdout == "transformation /steps/child\njob /jobs/main\n"
    assert "read-only" in lather("repo", "import", "new", "etl/steps/child.ktr", expect=1).stderr


def test_a_repository_of_another_kind_is_named(lather, tmp_path):
    list_repository(tmp_path, id="PentahoEnterpriseRepository")
    assert "'PentahoEnterpriseRepository'" in lather("pan", "-rep=new", "-listdir", expect=7).stderr


@pytest.mark.parametrize("caller, own_directory, directory, child", [
    ("etl/jobs/main.kjb", "/", "/steps", "etl/steps/child.ktr"),
    ("etl/jobs/main.kjb", "/jobs", "/", "etl/child.ktr"),
    ("etl/jobs/main.kjb", "/", "${Internal.Entry.Current.Directory}/sub", "etl/jobs/sub/child.ktr"),
    ("etl/main.kjb", "/jobs", "/sales/daily", "etl/child.ktr"),
])
def test_the_projects_folder_stands_for_the_repository(lather, put, tmp_path, caller, own_directory, directory, child):
    put(caller, job([by_name(directory)], directory=own_directory))
    put("etl/jobs/child.ktr", saying("wrong"))
    put(child, saying("right", directory="/sales/daily"))
    lather("run", caller)
    assert (tmp_path / "seen").read_text() == "right\n"


def test_a_namesake_from_another_directory_is_not_taken(lather, put):
    put("main.kjb", job([by_name("/sales")]))
    put("child.ktr", saying("wrong", directory="/stock"))
    assert "folder has no '/sales/child.ktr'" in lather("check", "main.kjb", expect=1).stdout


@pytest.mark.parametrize("how", ["run", "kitchen", "properties"])
def test_windows_paths_are_redirected(lather, put, tmp_path, how):
    put("main.kjb", job([entry("a", "TRANS", filename="c:\\ETL\\steps\\child.ktr"),
                         entry("b", "TRANS", filename="${Internal.Job.Filename.Directory}\\etl\\steps\\child.ktr")]))
    put("etl/steps/child.ktr", transformation([
        step("read", "CsvInput", filename="file:///C:/etl/data/in.csv", header=False, fields={"field": {"name": "a"}}),
        text_output("out", "\\\\server\\share\\seen", append=True)]))
    put("elsewhere/in.csv", "row\n")
    assert "--map-path" in lather("check", "main.kjb", expect=1).stdout
    mappings = ["C:\\etl\\=etl", "C:/etl/data=elsewhere", f"\\\\server\\share={tmp_path}"]
    if how == "properties":
        write_properties(tmp_path, LATHER_MAP_PATH=";".join(mappings).replace("\\", "\\\\"))
    lather(*{"run": ["run", "main.kjb", *(f"--map-path={each}" for each in mappings)],
             "kitchen": ["kitchen", "-file=main.kjb", "-map-path=" + ";".join(mappings)],
             "properties": ["run", "main.kjb"]}[how])
    assert (tmp_path / "seen").read_text() == "row\n" * 2


@pytest.mark.parametrize("mapping, cause", [
    ("C:/etl", "FROM=TO"), ("/data=/data/new", "itself mapped"), ("C:/et=.", "no path on this system")])
def test_bad_mappings(lather, put, mapping, cause):
    put("main.ktr", saying("text", "C:\\etl\\seen"))
    done = lather("run", "main.ktr", "--map-path", mapping, expect=1)
    assert cause in done.stdout + done.stderr
