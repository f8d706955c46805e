import os
import signal
import subprocess
import time

import pytest

from support.entries import chain, entry
from support.ktr import grid, step, transformation
from support.program import LATHER


@pytest.fixture
def job(lather, tmp_path):
    """Runs a chain of entries in the scratch folder, and gives its log. `rows` are result rows for the first."""
    def run(*entries, rows=None, fields=None, variables=None, expect=0, env=None, **more):
        if rows is not None:
            source = grid("rows", fields or {f"field {index}": "String" for index in range(len(rows[0]))}, rows)
            (tmp_path / "rows.ktr").write_text(transformation([source, step("keep", "RowsToResult")]))
            entries = [entry("TRANS", filename=tmp_path / "rows.ktr"), *entries]
        (tmp_path / "job.kjb").write_text(chain(entries, **more))
        settings = [f"--var={name}={value}" for name, value in (variables or {}).items()]
        done = lather("run", "job.kjb", *settings, expect=expect, env=env)
        return done.stdout + done.stderr
    return run


@pytest.fixture
def interrupt(tmp_path):
    """Starts a chain of entries, presses Ctrl-C once `ready()`, and waits for the end."""
    def run(*entries, ready):
        (tmp_path / "job.kjb").write_text(chain(entries))
        with subprocess.Popen([LATHER, "run", "job.kjb"], cwd=tmp_path, stderr=subprocess.DEVNULL,
                              env=os.environ | {"KETTLE_HOME": str(tmp_path)}) as process:
            try:
                while not ready():
                    assert process.poll() is None
                    time.sleep(0.02)
                time.sleep(0.2)
                process.send_signal(signal.SIGINT)
                assert process.wait(timeout=20) != 0
            finally:
                process.kill()
    return run
