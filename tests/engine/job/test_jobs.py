"""What the recorded cases of jobs do not show."""
import json
import os
import signal
import subprocess

import pytest

from support.kjb import call, entry, gate, note
from support.ktr import generator, grid, numbers, step, text_output
from support.program import LATHER, SANITIZED


def set_variable(name, variable, value, scope="CURRENT_JOB"):
    return entry(name, "SET_VARIABLES", replacevars=True,
                 fields={"field": {"variable_name": variable, "variable_value": value, "variable_type": scope}})


def counting(project, limit):
    """Writes count.ktr, which adds one to N and fails once that passes `limit`."""
    project.steps("count.ktr", [
        step("n", "GetVariable", fields={"field": {"name": "n", "variable": "${N}", "type": "Integer", "format": "#"}}),
        step("next", "Calculator", calculation=[
            {"field_name": "one", "calc_type": "CONSTANT", "field_a": "1", "value_type": "Integer"},
            {"field_name": "m", "calc_type": "ADD", "field_a": "n", "field_b": "one", "conversion_mask": "#"}]),
        step("set", "SetVariable", use_formatting=True,
             fields={"field": {"field_name": "m", "variable_name": "N", "variable_type": "PARENT_JOB"}}),
        step("past", "FilterRows", compare={"condition": {
            "leftvalue": "m", "function": ">", "value": {"type": "Integer", "text": limit, "isnull": False}}}),
        step("stop", "Abort")])


def peak_kilobytes(project, *arguments):
    done = subprocess.run(["/usr/bin/time", "-f", "%M", LATHER, "run", "main.kjb", "--level=Nothing", *arguments],
                          cwd=project.folder, capture_output=True, text=True, check=True,
                          env=os.environ | {"XDG_STATE_HOME": str(project.folder)})
    return int(done.stderr)


@pytest.mark.parametrize("parallel", [False, True])
def test_a_loop_takes_no_more_memory_the_longer_it_runs(project, parallel):
    project.job("main.kjb", [call("count", "count.ktr"), entry("fork", "SUCCESS", parallel=parallel),
                             entry("beside", "SUCCESS"), note("end", "${N}")],
                [("start", "count"), ("count", "fork"), ("fork", "beside"), ("fork", "count"),
                 ("count", "end", "failure")])
    peaks = []
    for limit in (200, 2000):
        counting(project, limit)
        peaks.append(peak_kilobytes(project, "--var=N=0"))
    assert project.notes() == ["201", "2001"]
    assert peaks[1] < peaks[0] + 4000 or SANITIZED


def test_abort_stops_the_other_branches_and_only_its_own_job(project):
    project.job("inner.kjb", [call("slow", "slow.ktr"), entry("abort", "ABORT", message="enough"), note("never")],
                [("start", "slow"), ("start", "abort"), ("slow", "never", "always")], start={"parallel": True})
    project.job("main.kjb", [call("inner", "inner.kjb"), note("handled")],
                [("start", "inner"), ("inner", "handled", "failure")])
    assert "entry 'abort': enough" in project.run(timeout=30).stderr
    assert project.notes() == ["handled"]


def test_an_error_in_any_parallel_branch_fails_the_job(project):
    project.job("main.kjb", [gate("bad"), note("good")], [("start", "bad"), ("start", "good")],
                start={"parallel": True})
    project.run(expect=1)
    assert project.notes() == ["good"]


def test_an_entry_drawn_twice_has_its_own_hops_each_time(project):
    project.job("main.kjb", [note("twice"), note("between"), {"name": "twice", "type": "TRANS", "nr": 1}],
                [("start", "twice"), ("twice", "between")])
    text = (project.folder / "main.kjb").read_text()
    hop = "<hop><from>between</from><to>twice</to><to_nr>1</to_nr></hop>"
    (project.folder / "main.kjb").write_text(text.replace("</hops>", hop + "</hops>"))
    project.run()
    assert project.notes() == ["twice", "between", "twice"]


@pytest.mark.parametrize("last, message", [
    (entry("last", "TELEPORT"), "entry 'last': Lather has no job entry type 'TELEPORT'"),
    (note("last", slave_server_name="far"), "Lather does not support running on another server")])
def test_what_lather_lacks_is_refused_before_any_entry_runs(project, last, message):
    project.job("main.kjb", [note("first"), last])
    assert message in project.run(expect=1).stderr and project.notes() == []


def test_a_job_needs_a_start_and_sound_hops(project):
    project.job("main.kjb", [], start={"start": False})
    assert "it has no start entry" in project.run(expect=1).stderr
    project.job("main.kjb", [], [("start", "ghost")])
    assert "a hop names the entry 'ghost'" in project.run(expect=1).stderr


def test_runaway_recursion_ends_the_whole_run_even_past_failure_hops(project):
    project.job("main.kjb", [call("again", "main.kjb"), call("retry", "main.kjb")],
                [("start", "again"), ("again", "retry", "failure")])
    assert "more than the limit of 100 deep" in project.run("--level=Error", expect=1, timeout=60).stderr


def test_recursion_that_ends_is_allowed(project):
    counting(project, 5)
    project.job("main.kjb", [call("count", "count.ktr"), call("again", "main.kjb"), note("bottom", "${N}")],
                [("start", "count"), ("count", "again"), ("count", "bottom", "failure")])
    project.run("--var=N=0")
    assert project.notes() == ["6"]


def test_a_repeating_schedule_waits_and_ends_on_abort(project):
    counting(project, 1)
    project.job("main.kjb", [call("count", "count.ktr"), note("pass", "${N}"), entry("abort", "ABORT")],
                [("start", "count"), ("count", "pass"), ("count", "abort", "failure")],
                start={"repeat": True, "schedulerType": 1, "intervalSeconds": 1})
    assert project.run("--var=N=0", expect=1).stderr.count("Sleeping: 0 minutes") == 2
    assert project.notes() == ["1"]


def test_a_signal_ends_the_wait_for_a_schedule(project):
    project.job("main.kjb", [note("never")], start={"schedulerType": 1, "intervalMinutes": 60})
    with subprocess.Popen([LATHER, "run", "main.kjb"], cwd=project.folder, stderr=subprocess.PIPE, text=True,
                          env=os.environ | {"XDG_STATE_HOME": str(project.folder)}) as process:
        next(line for line in process.stderr if "Sleeping" in line)
        process.terminate()
        assert process.wait(30) == 128 + signal.SIGTERM
    assert project.notes() == []


def test_an_entrys_log_file_has_its_own_level_and_joins_the_result(project):
    project.steps("files.ktr", [step("files", "FilesFromResult"), step("two", "SelectValues", fields={"field": [
        {"name": "type"}, {"name": "filename"}]}), text_output("write", "files")])
    options = {"set_logfile": True, "logfile": "logs/run", "logext": "log", "loglevel": "Basic",
               "create_parent_folder": True}
    project.job("main.kjb", [note("first", **options), gate("second", set_append_logfile=True, **options),
                             call("list", "files.ktr")],
                [("start", "first"), ("first", "second"), ("second", "list", "failure")])
    project.run("--level=Error")
    log = (project.folder / "logs/run.log").read_text()
    assert "append.0 - Finished processing" in log and "open-second" in log and "Starting entry" not in log
    assert "Log,run.log" in (project.folder / "files").read_text()


def test_files_that_steps_read_and_write_join_the_result(project):
    (project.folder / "in.csv").write_text("1\n")
    project.steps("copy.ktr", [step("read", "CsvInput", filename="in.csv", header=False, add_filename_result=True,
                                    fields={"field": {"name": "a"}}),
                               text_output("write", "out.csv", add_to_result_filenames=True),
                               text_output("quiet", "other.csv", add_to_result_filenames=False)])
    project.steps("files.ktr", [step("files", "FilesFromResult"),
                                step("one", "SelectValues", fields={"field": {"name": "filename"}}),
                                text_output("write", "notes")])
    project.job("main.kjb", [call("copy", "copy.ktr"), call("list", "files.ktr")])
    project.run()
    assert sorted(project.notes()) == ["in.csv", "out.csv"]


def test_rows_outlast_a_transformation_that_gives_none_and_become_arguments(project):
    project.steps("rows.ktr", [grid("rows", {"a": "String", "b": "String"}, [["1", "x"], ["2", "y"]]),
                               step("out", "RowsToResult")])
    fields = [{"name": f"a{n}", "type": f"command line argument {n}"} for n in (1, 2)]
    project.steps("arguments.ktr", [step("arguments", "SystemInfo", fields={"field": fields}),
                                    text_output("write", "notes", append=True)])
    project.job("main.kjb", [call("rows", "rows.ktr"), call("inherited", "arguments.ktr"),
                             call("own", "arguments.ktr", argument0="${Internal.Job.Name}"),
                             call("each", "arguments.ktr", exec_per_row=True, arg_from_previous=True)])
    project.run("p", "q")
    assert project.notes() == ["p,q", "test,", "1,x", "2,y"]


def test_result_rows_past_the_memory_limit_arrive_whole(project):
    project.steps("rows.ktr",
                  [generator("rows", 1_500_000), step("n", "Sequence", valuename="n", start_at=1, increment_by=1),
                   step("out", "RowsToResult")])
    project.steps("sum.ktr", [step("in", "RowsFromResult"), step("sum", "MemoryGroupBy", fields={"field": {
        "aggregate": "sum", "subject": "n", "type": "SUM"}}), text_output("write", "notes")])
    project.job("main.kjb", [call("rows", "rows.ktr"), call("sum", "sum.ktr")])
    project.run("--memory=40M")
    assert int(project.notes()[0]) == 1_500_000 * 1_500_001 // 2


def test_a_transformation_sees_the_previous_result(project):
    project.steps("rows.ktr", [numbers("rows", [1, 2, 3]), step("out", "RowsToResult")])
    fields = [{"name": "rows", "type": "previous result nr rows"}, {"name": "ok", "type": "previous result result"}]
    project.steps("facts.ktr", [step("facts", "SystemInfo", fields={"field": fields}), text_output("write", "notes")])
    project.job("main.kjb", [call("rows", "rows.ktr"), call("facts", "facts.ktr")])
    project.run()
    assert project.notes()[0].strip().lstrip("0") == "3,Y"


def test_a_scope_that_does_not_exist_is_named(project):
    project.job("main.kjb", [set_variable("set", "A", "secret", "PARENT_JOB")])
    log = project.run("--level=Debug", expect=1).stderr
    assert "cannot set the variable 'A' in the parent job, because there is none" in log and "secret" not in log


class TestCheck:
    def problems(self, project, expect):
        report = json.loads(project.lather("check", "main.kjb", "--format=json", expect=expect).stdout)
        return [(os.path.basename(each["file"]), each["step"], each["severity"])
                for each in report["files"][0]["problems"]]

    def test_it_follows_jobs_executors_and_mappings_once_each(self, project):
        project.steps("bad.ktr", [numbers("rows", [1]), step("odd", "NoSuchStep")])
        project.steps("map.ktr",
                      [step("in", "MappingInput"), step("sort", "SortRows", fields={"field": {"name": "absent"}}),
                       step("out", "MappingOutput")])
        project.steps("each.ktr", [numbers("rows", [1]), step("map", "SimpleMapping", filename="map.ktr"),
                                   step("run", "TransExecutor", filename="bad.ktr")])
        project.job("inner.kjb", [call("each", "each.ktr"), call("bad", "bad.ktr"), call("up", "main.kjb"),
                                  call("gone", "gone.ktr")])
        project.job("main.kjb", [call("inner", "inner.kjb")])
        assert sorted(self.problems(project, 1)) == [
            ("bad.ktr", "odd", "error"), ("inner.kjb", "gone", "error"), ("map.ktr", "sort", "error")]

    def test_it_follows_constant_variables_and_warns_of_others(self, project):
        project.steps("bad.ktr", [step("odd", "NoSuchStep")])
        project.job("main.kjb", [set_variable("set", "WHICH", "bad"), call("known", "${WHICH}.ktr"),
                                 call("unknown", "${LATER}.ktr")])
        assert self.problems(project, 1) == [("bad.ktr", "odd", "error"), ("main.kjb", "unknown", "warning")]

    def test_it_runs_nothing(self, project):
        project.job("main.kjb", [note("first"), call("each", "gate.ktr", fields={"KEY": "key"}, exec_per_row=True)])
        assert self.problems(project, 0) == [] and project.notes() == []


def test_a_log_table_whose_connection_was_deleted_is_only_warned_of(project):
    project.job("main.kjb", [note("runs")], **{"job-log-table": {"connection": "gone", "table": "jobs"}})
    assert "there is no connection 'gone'" in project.run().stderr and project.notes() == ["runs"]


def test_what_it_can_never_reach_is_not_held_against_it(project):
    project.job("main.kjb", [gate("gate"), entry("abort", "ABORT"), entry("beyond", "TELEPORT"),
                             entry("loose", "TELEPORT"), note("last")],
                [("start", "gate"), ("gate", "abort", "failure"), ("abort", "beyond", "always"), ("gate", "last"),
                 ("loose", "ghost"), ("ghost", "last")])
    project.open("gate")
    project.run()
    assert project.notes() == ["last"]


def test_a_run_configuration_overrides_an_older_server_or_cluster(project):
    project.job("main.kjb", [note("here", run_configuration="Pentaho local", slave_server_name="far", cluster=True)])
    project.run()
    assert project.notes() == ["here"]


@pytest.mark.parametrize("batch_size", [1, 100])
def test_a_second_row_fails_set_variables_but_the_first_is_set(project, batch_size):
    assignment = {"field_name": "a", "variable_name": "A", "variable_type": "PARENT_JOB"}
    project.steps("set.ktr", [grid("rows", {"a": "String"}, [["first"], ["second"]]),
                              step("set", "SetVariable", fields={"field": assignment})])
    project.job("main.kjb", [call("set", "set.ktr"), note("show", "${A}")],
                [("start", "set"), ("set", "show", "failure")])
    project.run(f"--batch-size={batch_size}")
    assert project.notes() == ["first"]
