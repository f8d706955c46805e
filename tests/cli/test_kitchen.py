import subprocess
from pathlib import Path

import pytest

from support.kjb import declared, gate, note
from support.program import LATHER


@pytest.fixture(autouse=True)
def jobs(project):
    project.job("good.kjb", [note("Greet", "${GREETING} ${OTHER}")], parameters=declared(GREETING="hello"))
    project.job("failing.kjb", [gate("Convert")])


def test_log_lines_and_parameters_through_the_link(project):
    done = subprocess.run([Path(LATHER).with_name("kitchen.sh"), "/file:good.kjb", "-level=Basic", "-param:GREETING=hi",
                           "-param:OTHER=x",
                           "-safemode=false", "-maxloglines=0"], cwd=project.folder, capture_output=True, text=True,
                          env={"XDG_STATE_HOME": str(project.folder)})
    lines = [line.split(" - ", 1)[1] for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr, project.notes()) == (0, "", ["hi ${OTHER}"])
    assert lines[:4] == ["Kitchen - Logging is at level : Basic", "Kitchen - Start of run.",
                         "test - Start of job execution", "test - Starting entry [Greet]"]
    assert lines[-5:-2] == ["test - Finished job entry [Greet] (result=[true])", "test - Job execution finished",
                            "Kitchen - Finished!"]


@pytest.mark.parametrize("words, code", [
    (["-file=failing.kjb"], 1), (["-file=good.kjb", "-logfile=/dev/null/x"], 2), (["-file=absent.kjb"], 7),
    (["-file=note.ktr"], 7), (["-file"], 8)])
def test_exit_codes(lather, words, code):
    assert "ERROR" in lather("kitchen", *words, expect=code).stderr


def test_usage_and_parameter_list(lather):
    assert "kitchen.sh -file=FILE" in lather("kitchen", expect=9).stdout
    assert lather("kitchen", "-file=good.kjb", "-listparam",
                  expect=7).stdout.endswith("Parameter: GREETING=, default=hello : \n")
