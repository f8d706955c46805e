"""Runs one step on a few rows."""
from support.ktr import grid, step


def texts(*values, name="s"):
    """A DataGrid of one String field."""
    return grid("in", {name: "String"}, [[value] for value in values])


def listed(*fields):
    """The options of a step that has only a list of fields."""
    return {"fields": {"field": list(fields)}}


def added(run_steps, source, tested, *arguments):
    """What the step added to each row."""
    rows = run_steps([source, tested], *arguments).rows[tested["name"]]
    return [row[len(source["fields"]["field"]):] for row in rows]


def refusal(run_steps, source, tested, *arguments):
    done = run_steps([source, tested], *arguments, expect=None)
    assert done.returncode != 0
    return done.stdout + done.stderr


def with_error_hop(run_steps, source, tested, *arguments):
    """The rows that passed, and those rejected, which end in count, description, field and code."""
    name = tested["name"]
    done = run_steps([source, tested, step("good", "Dummy"), step("bad", "Dummy")], *arguments,
                     hops=[(source["name"], name), (name, "good"), (name, "bad")], errors=[(name, "bad")])
    return done.rows["good"], done.rows["bad"]
