"""Writes jobs in a few lines, as ktr.py does transformations, and projects of several files."""
from support.ktr import generator, step, text_output, transformation, xml

START = {"name": "start", "type": "SPECIAL", "start": True}


def entry(name, type, **options):
    return {"name": name, "type": type, **options}


def call(name, file, parameters=None, fields=None, **options):
    """A TRANS or JOB entry. `parameters` maps names to values, and `fields` maps names to result fields."""
    listed = [{"name": key, "value": value} for key, value in (parameters or {}).items()]
    listed += [{"name": key, "stream_name": field} for key, field in (fields or {}).items()]
    return entry(name, "JOB" if file.endswith(".kjb") else "TRANS", parameters={"parameter": listed},
                 filename="${Internal.Entry.Current.Directory}/" + file, **options)


def declared(**defaults):
    return {"parameter": [{"name": name, "default_value": value} for name, value in defaults.items()]}


def job(entries, hops=None, start=None, **more):
    """A hop is (from, to) for success, or has a third item: "failure" or "always". With none, they form a chain."""
    names = ["start"] + [each["name"] for each in entries]
    hops = list(zip(names, names[1:])) if hops is None else hops
    return xml("job", {
        "name": "test", **more,
        "entries": {"entry": [START | (start or {}), *entries]},
        "hops": {"hop": [{"from": source, "to": target, "evaluation": when != ["failure"],
                          "unconditional": source == "start" or when == ["always"]} for source, target, *when in hops]},
    })


def variable_row(name="row", **fields):
    """A step that gives one row, with a String field for each keyword, in which variables are replaced."""
    listed = [{"name": field, "variable": text, "type": "String"} for field, text in fields.items()]
    return step(name, "GetVariable", fields={"field": listed})


def note(name, text=None, **options):
    """An entry that appends a line to Project.notes()."""
    return call(name, "note.ktr", {"TEXT": text or name}, **options)


def gate(name, key=None, **options):
    """An entry that fails until Project.open() is called with its key."""
    return call(name, "gate.ktr", {"KEY": key or name}, **options)


class Project:
    """A folder of jobs and transformations, in which `note` and `gate` entries work."""

    def __init__(self, folder, lather):
        self.folder, self.lather = folder, lather
        self.steps("note.ktr", [variable_row(text="${TEXT}"), text_output("append", "notes", append=True)])
        self.steps("gate.ktr", [step("read", "CsvInput", filename="open-${KEY}", fields={"field": {"name": "a"}},
                                     header=False)])
        self.steps("slow.ktr", [generator("one", 1), step("wait", "Delay", timeout=60, scaletime="seconds")])

    def steps(self, file, steps, **layout):
        (self.folder / file).write_text(transformation(steps, **layout), encoding="utf-8")

    def job(self, file, entries, hops=None, **more):
        (self.folder / file).write_text(job(entries, hops, **more), encoding="utf-8")

    def run(self, *arguments, file="main.kjb", **options):
        return self.lather("run", file, *arguments, **options)

    def open(self, key):
        (self.folder / f"open-{key}").write_text("x\n")

    def notes(self):
        file = self.folder / "notes"
        return file.read_text(encoding="utf-8").splitlines() if file.exists() else []
