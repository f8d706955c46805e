import pytest

from support.kjb import variable_row
from support.ktr import grid, numbers, step, text_output

ROWS = grid("rows", {"key": "String", "n": "Integer"}, [["a", 1], ["a", 2], [None, 4], ["b", 8], ["b", 16]])


def executor(**options):
    return step("run", "TransExecutor", filename="child.ktr", **options)


@pytest.mark.parametrize("batch_size", [1, 3, 4096])
@pytest.mark.parametrize("grouping, sums", [
    ({"group_size": 2}, [3, 12, 16]), ({"group_size": 0}, [31]), ({"group_field": "key"}, [3, 4, 24]),
    ({"group_time": 600_000}, [31])])
def test_groups(project, run_steps, batch_size, grouping, sums):
    project.steps("child.ktr",
                  [step("in", "RowsFromResult"),
                   step("sum", "MemoryGroupBy", fields={"field": {"aggregate": "s", "subject": "n", "type": "SUM"}}),
                   step("out", "RowsToResult")])
    done = run_steps([ROWS, executor(result_rows_target_step="sums", **grouping), step("sums", "Dummy")],
                     f"--batch-size={batch_size}")
    assert done.rows["sums"] == [[total] for total in sums]


def test_each_target_gets_its_own_rows(project, run_steps):
    project.steps("child.ktr",
                  [variable_row(key="${KEY}"), text_output("write", "file-${KEY}", add_to_result_filenames=True),
                   step("out", "RowsToResult")])
    targets = ["outcomes", "results", "files", "inputs", "unnamed"]
    done = run_steps(
        [ROWS, executor(group_field="key",
                        parameters={"variablemapping": {"variable": "KEY", "field": "key", "input": "none"}},
                        execution_result_target_step="outcomes", execution_result_field="ok",
                        execution_log_text_field="log",
                        result_rows_target_step="results", result_files_target_step="files",
                        executors_output_step="inputs"),
         *(step(name, "Dummy") for name in targets)], hops=[("rows", "run"), *(("run", name) for name in targets)])
    assert done.rows["results"] == [["a"], ["none"], ["b"]] and done.rows["inputs"] == done.rows["rows"]
    assert done.rows["unnamed"] == []
    assert done.rows["files"] == [[f"file://{project.folder}/file-{key}"] for key in ("a", "none", "b")]
    assert [(ok, log.count("write.0 - Finished")) for ok, log in done.rows["outcomes"]] == [(True, 1)] * 3


def test_a_child_that_aborts_quietly_is_reported_as_failed(project, run_steps):
    project.steps("child.ktr", [numbers("rows", [1]), step("abort", "Abort", abort_option="ABORT")])
    done = run_steps([numbers("rows", [1]), executor(execution_result_target_step="outcome",
                                                     execution_result_field="ok"), step("outcome", "Dummy")])
    assert done.rows["outcome"] == [[False]]


def test_runaway_recursion_fails_the_top_run(project):
    project.steps("child.ktr", [numbers("rows", [1, 2]), executor(group_size=1)])
    assert "more than the limit of 100 deep" in project.run("--level=Error", file="child.ktr", expect=1).stderr


def test_a_preview_runs_no_child(project):
    project.steps("main.ktr", [numbers("rows", [1]), executor()])
    assert "a preview writes nothing" in project.lather("preview", "main.ktr", "--step=run", expect=1).stderr


def test_set_variable_refuses_a_second_row(run_steps):
    assignment = {"field_name": "n", "variable_name": "N"}
    assert "more than one came" in run_steps([numbers("rows", [1, 2]),
                                              step("set", "SetVariable", fields={"field": assignment})],
                                             expect=1).stderr


def test_failures_that_no_step_hears_of_are_counted_in_the_log(project, run_steps):
    project.open("a")
    executor = step("run", "TransExecutor", filename="gate.ktr", group_size=1,
                    parameters={"variablemapping": {"variable": "KEY", "field": "key"}})
    assert "1 of 2 runs failed" in run_steps([grid("keys", {"key": "String"}, ["a", "b"]), executor]).stderr
