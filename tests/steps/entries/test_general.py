import fcntl

import pytest

from support.entries import entry, put

LIST_ARGUMENTS = 'for each in "$@"; do printf "[%s]" "$each"; done >> out; echo >> out'


def shell(script, **options):
    return entry("SHELL", insertScript=True, script=script, **options)


@pytest.mark.parametrize("each_row, lines", [(False, ["[a b][$(touch x)][][; touch x]"]),
                                             (True, ["[a b][$(touch x)]", "[][; touch x]"])])
def test_row_values_are_arguments(job, tmp_path, each_row, lines):
    job(shell(LIST_ARGUMENTS, arg_from_previous=True, exec_per_row=each_row),
        rows=[["a b", "$(touch x)"], [None, "; touch x"]])
    assert (tmp_path / "out").read_text().splitlines() == lines
    assert not (tmp_path / "x").exists()


def test_a_script_file_with_arguments_and_variables(job, tmp_path):
    put(tmp_path, {"run.sh": LIST_ARGUMENTS + '; echo "$WHO" >> out', "work/out": ""})
    run = entry("SHELL", filename="run.sh", work_directory="work",
                argument0="${WHO}", argument1="${NONE}", argument2="*")
    assert "Permission denied" in job(run, expect=1)
    (tmp_path / "run.sh").chmod(0o755)
    job(run, variables={"WHO": "`id` 张", "NONE": ""})
    assert (tmp_path / "work/out").read_text() == "[`id` 张][][*]\n`id` 张\n"


def test_output_and_status_reach_the_log_file(job, tmp_path):
    job(shell("#!/usr/bin/env bash\r\necho {1..3}\r\nprintf oops >&2\r\nexit 3", set_logfile=True, logfile="shell",
              logext="log"), expect=1)
    log = (tmp_path / "shell.log").read_text()
    assert "(stdout) 1 2 3" in log and "(stderr) oops" in log and "status 3" in log


def test_runs_for_each_row_end_at_the_first_failure(job, tmp_path):
    job(shell('echo $1 >> out; exit $1', arg_from_previous=True, exec_per_row=True), rows=[[0], [1], [0]], expect=1)
    assert (tmp_path / "out").read_text() == "0\n1\n"


def test_much_output_and_no_input_block_nothing(job):
    assert job(shell("cat; seq 20000; seq 20000 >&2")).count("20000") == 2


def test_a_stop_ends_the_script_and_its_children(interrupt, tmp_path):
    interrupt(shell("trap '' TERM; flock lock sh -c 'touch begun; sleep 600' & wait"),
              ready=(tmp_path / "begun").exists)
    with open(tmp_path / "lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


@pytest.mark.parametrize("waiting", [entry("DELAY", maximumTimeout=1000, scaletime=2),
                                     entry("WAIT_FOR_FILE", filename="never")])
def test_a_stop_ends_a_wait(interrupt, tmp_path, waiting):
    interrupt(entry("CREATE_FILE", filename="begun"), waiting, entry("CREATE_FILE", filename="next"),
              ready=(tmp_path / "begun").exists)
    assert not (tmp_path / "next").exists()


def test_messages(job):
    log = job(entry("WRITE_TO_LOG", logsubject="Load", logmessage="for ${WHO}", loglevel="Basic"),
              entry("WRITE_TO_LOG", logmessage="hidden", loglevel="Debug"),
              entry("MSGBOX_INFO", titremessage="Note", bodymessage="all done"), variables={"WHO": "Ana"})
    assert all(text in log for text in ("Load", "for Ana", "Note", "all done")) and "hidden" not in log


def evaluate(type, test, other, **options):
    return entry("SIMPLE_EVAL", **{"valuetype": "variable", "variablename": "V", "fieldtype": type,
                                   "successnumbercondition": test, "comparevalue": other} | options)


@pytest.mark.parametrize("value, test, status, message", [
    (None, evaluate("string", "equal", ""), 0, ""),
    ("", evaluate("string", "equal", ""), 0, ""),
    ("x", evaluate("string", "equal", ""), 1, ""),
    ("", evaluate("string", "equal", "", successwhenvarset=True), 0, ""),
    ("b", evaluate("string", "equal", "a, b ,c", successcondition="inlist"), 0, ""),
    ("9007199254740993", evaluate("number", "greater", "9007199254740992"), 0, ""),
    (" 1e3", evaluate("number", "notinlist", "1, 1000.0"), 1, ""),
    ("1,5", evaluate("number", "different", "0"), 1, "'1,5' is not a number"),
    ("5", evaluate("number", "between", "", minvalue=9, maxvalue=1), 1, "above the maximum"),
    ("2024-02-03", evaluate("datetime", "inlist", "2024-01-01, 2024-02-03", mask="yyyy-MM-dd"), 0, ""),
    ("2024-02-30", evaluate("datetime", "different", "2024-01-01", mask="yyyy-MM-dd"), 1, "2024-02-30"),
    ("1/31/24 1:00 PM", evaluate("datetime", "greater", "1/31/24 2:00 AM"), 0, ""),
    ("maybe", evaluate("boolean", "equal", "", successbooleancondition="false"), 1, "maybe")])
def test_evaluating_a_variable(job, value, test, status, message):
    assert message in job(test, variables={} if value is None else {"V": value}, expect=status)


def test_evaluating_a_field(job):
    of_field = evaluate("number", "equal", "1234.56", valuetype="field", fieldname="total")
    job(of_field, rows=[["1,234.56"]], fields={"total": ("Number", "#,##0.0")})
    assert "no result row" in job(of_field, expect=1)
    assert "'totals'" in job(of_field, rows=[["1"]], fields={"totals": "Integer"}, expect=1)
