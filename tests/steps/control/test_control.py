import pytest

from support.ktr import generator, grid, numbers, step, text_output, to_integer


def test_abort_without_error_succeeds_and_keeps_files_as_they_were(run_steps, tmp_path):
    done = run_steps([numbers("in", [1, 2]), text_output("write", "out"), step("stop", "Abort", abort_option="ABORT")])
    assert "The run stops here" in done.stderr and not (tmp_path / "out").exists()


def test_safe_stop_ends_the_source_and_keeps_what_it_gave(run_steps, tmp_path):
    steps = [generator("in", 10 ** 15), text_output("write", "out"),
             step("stop", "Abort", abort_option="SAFE_STOP", row_threshold=5)]
    done = run_steps(steps, "--batch-size", 10)
    assert len((tmp_path / "out").read_text().splitlines()) == len(done.rows["in"]) > 5
    assert len(done.rows["stop"]) == 6


def test_abort_of_old_files_fails_and_shows_the_row(run_steps):
    done = run_steps([numbers("in", [4, 5]), step("stop", "Abort", row_threshold=1, message="no")], expect=1)
    assert "step 'stop': no (row 2: 5)" in done.stderr


def test_append_refuses_a_hop_whose_rows_it_would_drop(run_steps):
    steps = [numbers(name, [1]) for name in "abc"] + [step("all", "Append", head_name="a", tail_name="b")]
    assert "a hop comes from 'c'" in run_steps(steps, hops=[(name, "all") for name in "abc"], expect=1).stderr


def test_blocking_step_gives_every_type_back_from_disk(run_steps):
    fields = {"i": "Integer", "n": "Number", "s": "String", "b": "Boolean", "big": "BigNumber", "bytes": "Binary",
              "t": "Timestamp"}
    rows = [[1, "1.5", "é", "Y", "-" + "9" * 50 + ".50", "ab", "2024-01-31 10:20:30.123456789"],
            [None] * 7, [2, "2", "x", "N", "1.10", "c", "1999-12-31 23:59:59"]] * 20
    done = run_steps([grid("in", fields, rows), step("hold", "BlockingStep", pass_all_rows=True)],
                     "--memory", "1K", "--batch-size", 7)
    assert done.rows["hold"] == done.rows["in"] and done.rows["hold"][0][4] == rows[0][4]


def test_block_until_finish_may_wait_for_its_own_source(run_steps):
    steps = [numbers("in", range(100)), step("wait", "BlockUntilStepsFinish", steps={"step": {"name": "in"}})]
    assert run_steps(steps, "--batch-size", 1).rows["wait"] == [[n] for n in range(100)]


@pytest.mark.parametrize("ranges, kept", [("5, 1..2,2..3", [1, 2, 3, 5]), ("1..9,2..3", range(1, 8)), ("", [])])
def test_sample_rows_takes_ranges_in_any_order(run_steps, ranges, kept):
    steps = [numbers("in", range(1, 8)), step("sample", "SampleRows", linesrange=ranges)]
    assert run_steps(steps, "--batch-size", 2).rows["sample"] == [[n] for n in kept]


def test_sample_rows_refuses_a_malformed_range(run_steps):
    assert "'1-3' is neither" in run_steps([step("sample", "SampleRows", linesrange="1-3")], expect=1).stderr


def test_clone_row_with_null_negative_and_bad_counts(run_steps):
    steps = [grid("in", {"k": "String"}, [["2"], [None], ["-1"], ["x"]]),
             step("clone", "CloneRow", nrcloneinfield=True, nrclonefield="k", addclonenum=True, clonenumfield="i"),
             step("bad", "Dummy")]
    done = run_steps(steps, errors=[("clone", "bad")])
    assert done.rows["clone"] == [["2", 0], ["2", 1], ["2", 2], [None, 0], ["-1", 0]]
    assert [row[0] for row in done.rows["bad"]] == ["x"]


def test_steps_metrics_reports_counters_and_skips_absent_steps(run_steps):
    measured = [{"name": "convert", "CopyNr": 0, "stepRequired": True}, {"name": "gone", "stepRequired": False}]
    steps = [grid("in", {"v": "String"}, [["1"], ["x"], ["3"]]), to_integer("convert", "v"), step("bad", "Dummy"),
             step("metrics", "StepsMetrics", steps={"step": measured}, stepnamefield="step", stepidfield="type",
                  steplinesreadfield="read", steplineswrittentfield="written", steplineserrorsfield="errors")]
    done = run_steps(steps, hops=[("in", "convert"), ("convert", "bad")], errors=[("convert", "bad")])
    assert done.rows["metrics"] == [["convert", "SelectValues", 3, 2, 1]]


def test_write_to_log_shows_the_first_rows(run_steps):
    steps = [grid("in", {"a": "String", "b": "String"}, [["one", None], ["two", "x"]]),
             step("log", "WriteToLog", displayHeader=True, limitRows=True, limitRowsNumber=1, logmessage="Hi ${WHO}")]
    log = run_steps(steps, "--var", "WHO=you").stderr
    assert all(f"log.0 - {line}\n" in log for line in ("Hi you", "a = one", "b = null")) and "two" not in log


@pytest.mark.parametrize("numbering", [
    step("number", "CloneRow", addclonenum=True, clonenumfield="place"),
    step("number", "SampleRows", linesrange="1", linenumfield="place"),
])
def test_added_numbers_are_spelled_without_padding(run_steps, numbering):
    as_text = step("text", "SelectValues", fields={"meta": {"name": "place", "type": "String"}})
    done = run_steps([numbers("in", [7]), numbering, as_text])
    assert done.rows["text"] == [[7, str(done.rows["number"][0][1])]]
