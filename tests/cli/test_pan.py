import re
import subprocess
from pathlib import Path

import pytest

from support.ktr import grid, step, to_integer, transformation
from support.program import LATHER

PARAMETERS = [{"name": "GREETING", "default_value": "hello", "description": "Word put first"},
              {"name": "TARGET", "description": "Has no default"}]


@pytest.fixture(autouse=True)
def files(tmp_path):
    people = grid("People", {"age": "String"}, [["1"], ["unknown"]])
    arguments = {"field": [{"name": f"a{n}", "type": f"command line argument {n}"} for n in (1, 2)]}
    for name, steps in {
        "good": [people, step("Arguments", "SystemInfo", fields=arguments),
                 step("Greet", "WriteToLog", logmessage="${GREETING}|${OTHER}", displayHeader=True)],
        "failing": [people, to_integer("Age", "age")],
        "no_init": [step("Read", "CsvInput")],
        "missing_input": [step("Read", "CsvInput", filename="absent.csv", fields={"field": {"name": "a"}})],
    }.items():
        info = {"name": name, "parameters": {"parameter": PARAMETERS}}
        (tmp_path / f"{name}.ktr").write_text(transformation(steps, info=info))
    (tmp_path / "malformed.ktr").write_text("<transformation>")


def messages(output):
    lines = [re.fullmatch(r"\d{4}/\d\d/\d\d \d\d:\d\d:\d\d - (.*)", line) for line in output.splitlines()]
    return [line[1] for line in lines]


def test_log_lines_through_the_link(tmp_path):
    done = subprocess.run([Path(LATHER).with_name("pan.sh"), "-file=good.ktr", "-level=Basic"], cwd=tmp_path,
                          capture_output=True, text=True)
    lines = messages(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert lines[:3] == ["Pan - Logging is at level : Basic", "Pan - Start of run.",
                         "good - Dispatching started for transformation [good]"]
    assert "Greet.0 - Finished processing (I=0, O=0, R=2, W=2, U=0, E=0)" in lines and "Pan - Finished!" in lines
    assert lines[-1].startswith("good - Step Greet.0 ended successfully, processed 2 lines. (")


@pytest.mark.parametrize("words", [
    ["-file=good.ktr", "-param:GREETING=a=b"], ["/file:good.ktr", "/param:GREETING=a=b"],
    ["-file", "good.ktr", "-param", "GREETING=a=b"], ["-FILE:good.ktr", "-param=GREETING=a=b", "-param:OTHER=x"]])
def test_spellings_of_flags_and_undeclared_parameters(lather, words):
    assert "Greet.0 - a=b|${OTHER}" in messages(lather("pan", *words).stdout)


def test_unknown_flags_are_positional_arguments(lather):
    lines = messages(lather("pan", "/srv/in.csv", "-file=good.ktr", "-what=1").stdout)
    assert "Greet.0 - a1 = /srv/in.csv" in lines and "Greet.0 - a2 = -what=1" in lines


def test_the_airflow_plugins_flags_log_no_error_and_nothing_twice(lather):
    unset = [f"-{flag}=None" for flag in ("rep", "user", "pass", "dir", "trans")]
    done = lather("pan", *unset, "-level=Basic", "-logfile=/dev/stdout", "-safemode=false", "-maxloglines=0",
                  "-maxlogtimeout=0", "-file=good.ktr", "-norep=true")
    assert "error" not in (done.stdout + done.stderr).lower() and done.stdout.count("Start of run.") == 1


@pytest.mark.parametrize("words, code", [
    (["-file=failing.ktr"], 1), (["-file=malformed.ktr"], 1), (["-file=absent.ktr"], 1),
    (["-file=missing_input.ktr"], 1), (["-file=good.ktr", "-logfile=/dev/null/x"], 2), (["-file=no_init.ktr"], 3),
    (["-rep=nowhere", "-file=good.ktr"], 7), (["-file"], 8), (["-param:X"], 8)])
def test_exit_codes(lather, words, code):
    assert "ERROR" in lather("pan", *words, expect=code).stderr


def test_usage_and_parameter_list(lather):
    assert "-file=FILE" in lather("pan", expect=9).stdout
    assert lather("pan", "-file=good.ktr", "-listparam", "-param:GREETING=hi", expect=7).stdout.splitlines()[1:] == [
        "Parameter: GREETING=hi, default=hello : Word put first", "Parameter: TARGET= : Has no default"]


def test_errors_go_to_standard_error_and_the_log_file_gets_everything(lather, tmp_path):
    done = lather("pan", "-file=failing.ktr", "-logfile=run.log", "-metrics", expect=1)
    assert messages(done.stderr)[0].startswith("Age.0 - ERROR (version 9.2")
    assert sorted((tmp_path / "run.log").read_text().splitlines()) == sorted((done.stdout + done.stderr).splitlines())
    assert re.search(r"Execute step Age.0 : \d+ms", done.stdout)
