import json
import os
import subprocess

import pytest

from support.databases import database, mysql, mysql_server, postgres, postgres_server, sqlite  # noqa: F401
from support.kjb import Project
from support.ktr import transformation
from support.program import LATHER


@pytest.fixture
def lather(tmp_path):
    """Runs the program in a scratch folder, with no settings of the developer's own."""
    def run(*arguments, env=None, expect=0, **options):
        own = {"KETTLE_HOME": str(tmp_path), "XDG_STATE_HOME": str(tmp_path / "state"), "TZ": "UTC"}
        environment = os.environ | own | (env or {})
        options = {"cwd": tmp_path, "timeout": 120, "encoding": "utf-8"} | options
        done = subprocess.run([LATHER, *map(str, arguments)], capture_output=True, env=environment, **options)
        assert expect is None or done.returncode == expect, done.stdout + done.stderr
        return done
    return run


@pytest.fixture
def run_steps(lather, tmp_path):
    """Runs a transformation (see support.ktr). Gives the process, with each step's captured rows as `.rows[name]`."""
    def run(steps, *arguments, env=None, expect=0, **layout):
        file, capture = tmp_path / "test.ktr", tmp_path / "capture.json"
        file.write_text(transformation(steps, **layout), encoding="utf-8")
        capture.unlink(missing_ok=True)
        done = lather("run", file, "--capture", capture, *arguments, env=env, expect=expect)
        done.steps = json.loads(capture.read_text(encoding="utf-8"))["steps"] if capture.exists() else {}
        done.rows = {name: captured["rows"] for name, captured in done.steps.items()}
        return done
    return run


@pytest.fixture
def project(lather, tmp_path):
    return Project(tmp_path, lather)
