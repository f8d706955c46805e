"""The database steps in a few words each. All use the connection "db"."""
import signal
import subprocess
import time

from support.ktr import step, transformation
from support.program import LATHER


def table_input(sql, name="read", **options):
    return step(name, "TableInput", connection="db", sql=sql, **options)


def table_output(table="t", name="write", **options):
    return step(name, "TableOutput", connection="db", table=table, **{"commit": 1000} | options)


def keyed(type, keys, values=(), table="t", lookup=None, **options):
    """A step with a <lookup>. A key or value is a column that has its field's name, or the elements themselves."""
    keys = [{"name": key, "field": key, "condition": "="} if isinstance(key, str) else key for key in keys]
    values = [{"name": value, "rename": value} if isinstance(value, str) else value for value in values]
    return step("write", type, connection="db",
                lookup={"table": table, "key": keys, "value": values} | (lookup or {}), **options)


def through_odbc(postgres):
    source = f"Driver=PostgreSQL Unicode;Server=127.0.0.1;Port={postgres.port};Database=etl;BoolsAsChar=0"
    return postgres.connection() | {"type": "GENERIC", "access": "ODBC", "database": source}


def with_error_hop(steps):
    """The arguments of run_steps that send the last step's rejected rows to "bad"."""
    names = [each["name"] for each in steps]
    return {"steps": steps + [step("bad", "Dummy")], "hops": list(zip(names, names[1:] + ["bad"])),
            "errors": [(names[-1], "bad")]}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Running:
    """A run in the background."""

    def __init__(self, folder, steps, *arguments, **layout):
        (folder / "running.ktr").write_text(transformation(steps, **layout))
        self.process = subprocess.Popen([LATHER, "run", folder / "running.ktr", *arguments], cwd=folder, text=True,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def failure(self):
        log = self.process.communicate(timeout=60)[0]
        assert self.process.returncode > 0, log
        return log

    def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return self.failure()
