import os
import stat
import subprocess

import pytest

from support.kjb import call, declared, entry, gate, note
from support.ktr import grid, step, text_output
from support.program import LATHER


def state_files(project):
    return list((project.folder / "state/lather/resume").iterdir())


def three_keys(project):
    project.steps("keys.ktr", [grid("keys", {"key": "String"}, [["a"], ["b"], ["c"]]), step("out", "RowsToResult")])
    return call("keys", "keys.ktr")


def test_it_goes_on_at_the_failed_entry_with_variables_and_parameters(project):
    variable = {"variable_name": "V", "variable_value": "kept", "variable_type": "CURRENT_JOB"}
    project.job("main.kjb", [note("first"), entry("set", "SET_VARIABLES", fields={"field": variable}), gate("gate"),
                             note("last", "${V} ${DAY} ${FIXED}")], parameters=declared(DAY="default"))
    assert "--resume" in project.run("--param=DAY=monday", "--var=FIXED=wrong", expect=1).stderr
    [file] = state_files(project)
    assert (stat.S_IMODE(file.stat().st_mode), stat.S_IMODE(file.parent.stat().st_mode)) == (0o600, 0o700)
    project.run("--resume", expect=1)
    project.open("gate")
    project.run("--resume", "--var=FIXED=right")
    assert project.notes() == ["first", "kept monday right"] and state_files(project) == []
    assert "no unfinished run" in project.run("--resume", expect=1).stderr


def test_it_goes_back_past_the_entries_that_report_a_failure(project):
    project.job("main.kjb", [note("first"), gate("gate"), note("report"), entry("abort", "ABORT"), note("last")],
                [("start", "first"), ("first", "gate"), ("gate", "report", "failure"), ("report", "abort", "always"),
                 ("gate", "last")])
    project.run(expect=1)
    project.open("gate")
    project.lather("kitchen", "-file=main.kjb", "-resume")
    assert project.notes() == ["first", "report", "last"]


def test_it_goes_on_within_a_sub_job_at_the_row_that_failed(project):
    project.job("row.kjb", [note("before", "before ${KEY}"), gate("gate", "${KEY}"), note("after", "after ${KEY}")],
                parameters=declared(KEY=""))
    project.job("main.kjb", [three_keys(project), call("each", "row.kjb", fields={"KEY": "key"}, exec_per_row=True)])
    project.open("a")
    project.run(expect=1)
    project.open("b")
    project.run("--resume", expect=1)
    project.open("c")
    project.run("--resume")
    assert project.notes() == [f"{when} {key}" for key in "abc" for when in ("before", "after")]


def test_only_the_parallel_branches_that_failed_run_again(project):
    project.job("main.kjb", [note("good"), note("half"), gate("gate"), note("rest")],
                [("start", "good"), ("start", "half"), ("half", "gate"), ("gate", "rest")], start={"parallel": True})
    project.run(expect=1)
    project.open("gate")
    project.run("--resume")
    assert sorted(project.notes()) == ["good", "half", "rest"]


def test_result_rows_of_every_type_and_files_survive(project):
    fields = {"s": "String", "i": ("Integer", "#"), "n": ("Number", "0.0#"), "b": ("BigNumber", "0.000"),
              "f": "Boolean",
              "d": ("Date", "yyyy-MM-dd"), "t": ("Timestamp", "yyyy-MM-dd HH:mm:ss.SSSSSSSSS"), "x": "Binary"}
    rows = [["绿茶", "-9223372036854775808", "0.25", "1" * 50 + ".500", "Y", "2024-02-29",
             "2024-02-29 10:20:30.123456789", "bytes"], [None] * 8]
    project.steps("rows.ktr",
                  [grid("rows", fields, rows), text_output("direct", "direct", add_to_result_filenames=True),
                   step("out", "RowsToResult")])
    project.steps("write.ktr",
                  [step("in", "RowsFromResult"), text_output("write", "resumed", add_to_result_filenames=False)])
    project.steps("files.ktr", [step("files", "FilesFromResult"), text_output("write", "notes")])
    project.job("main.kjb", [call("rows", "rows.ktr"), gate("gate"), call("write", "write.ktr"),
                             call("files", "files.ktr")])
    project.run(expect=1)
    project.open("gate")
    project.run("--resume")
    assert (project.folder / "resumed").read_bytes() == (project.folder / "direct").read_bytes() != b""
    assert project.notes()[0].startswith("General,direct,file:///")


def test_a_killed_job_resumes_and_a_running_one_does_not(project):
    project.job("main.kjb", [note("first"), call("slow", "slow.ktr"), note("last")])
    with subprocess.Popen([LATHER, "run", "main.kjb"], cwd=project.folder, stderr=subprocess.PIPE, text=True,
                          env=os.environ | {"XDG_STATE_HOME": str(project.folder / "state")}) as process:
        try:
            next(line for line in process.stderr if "Starting entry [slow]" in line)
            assert "is still running" in project.run("--resume", expect=1).stderr
        finally:
            process.kill()
    [file] = state_files(project)
    file.write_bytes(file.read_bytes() + b"\x40\0\0\0half a record")
    project.steps("slow.ktr", [step("nothing", "Dummy")])
    project.run("--resume")
    assert project.notes() == ["first", "last"]


def test_runs_with_other_parameters_are_kept_apart(project):
    project.job("main.kjb", [gate("gate", "${DAY}"), note("done", "${DAY}")], parameters=declared(DAY=""))
    project.open("2")
    project.run("--param=DAY=1", expect=1)
    project.run("--param=DAY=2")
    assert "with these parameters" in project.run("--resume", "--param=DAY=2", expect=1).stderr
    project.open("1")
    project.run("--resume", "--param=DAY=1")
    assert project.notes() == ["2", "1"]


@pytest.mark.parametrize("change, message", [
    (lambda data: data.replace(b"format\x01", b"format\x09"), "is in format 9, and this Lather reads format 1"),
    (lambda data: data.replace(b"below", b"wrong"), "is damaged"),
    (lambda data: data.replace(b"dgate", b"dgone"), "cannot resume at the entry 'gone'")])
def test_progress_that_does_not_fit_is_refused(project, change, message):
    project.job("main.kjb", [note("first"), gate("gate")])
    project.run(expect=1)
    [file] = state_files(project)
    file.write_bytes(change(file.read_bytes()))
    assert message in project.run("--resume", expect=1).stderr and project.notes() == ["first"]


def test_a_job_runs_where_progress_cannot_be_kept(project):
    project.job("main.kjb", [note("first")])
    assert "cannot be resumed" in project.run(env={"XDG_STATE_HOME": "/dev/null"}).stderr
    assert project.notes() == ["first"]


def test_it_goes_back_past_a_log_line_that_ends_the_job(project):
    project.job("main.kjb", [note("first"), gate("gate"), entry("log", "WRITE_TO_LOG", logmessage="no"), note("last")],
                [("start", "first"), ("first", "gate"), ("gate", "log", "failure"), ("gate", "last")])
    project.run(expect=1)
    project.open("gate")
    project.run("--resume")
    assert project.notes() == ["first", "last"]


def test_a_job_of_the_same_name_in_another_repository_is_not_resumed(project):
    project.job("main.kjb", [note("first"), gate("gate")], name="main")

    def kitchen(repository, *flags, **options):
        return project.lather("kitchen", f"-rep=jdbc:sqlite:{repository}", "-user=admin", "-pass=admin", "-job=main",
                              *flags, **options)

    for repository in ("trial.db", "live.db"):
        project.lather("repo", "init", f"jdbc:sqlite:{repository}")
        project.lather("repo", "import", f"jdbc:sqlite:{repository}", ".")
    kitchen("trial.db", expect=1)
    project.open("gate")
    assert "no unfinished run" in kitchen("live.db", "-resume", expect=7).stdout
    kitchen("trial.db", "-resume")
    assert project.notes() == ["first"]
