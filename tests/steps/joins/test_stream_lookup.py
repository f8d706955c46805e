import pytest

from support.keyed import WORDS, column, in_every_mode, output, random_rows
from support.ktr import grid, step

FIELDS = {"k": "Integer", "s": "String", "n": "Integer"}


def look_up(run_steps, rows, references, keys, values, *arguments, expect=0):
    lookup = step("lookup", "StreamLookup", **{"from": "references"},
                  lookup={"key": [{"name": key, "field": key} for key in keys], "value": values})
    return run_steps([rows, references, lookup], *arguments, hops=[("in", "lookup"), ("references", "lookup")],
                     expect=expect)


@in_every_mode
@pytest.mark.parametrize("keys", [["k"], ["k", "s"]])
def test_the_last_reference_counts_and_rows_keep_their_order(run_steps, mode, keys):
    rows, references = (random_rows(seed, 900, lambda r: r.choice([1, r.randrange(400), r.randrange(99) << 50]), WORDS)
                        for seed in (1, 2))
    values = [{"name": "s", "rename": "text", "default": "?"}, {"name": "n", "default": "-1"}]
    done = look_up(run_steps, grid("in", FIELDS, rows), grid("references", FIELDS, references), keys, values, *mode)
    known = {tuple(row[:len(keys)]): row[1:] for row in references}
    assert done.rows["lookup"] == [row + known.get(tuple(row[:len(keys)]), ["?", -1]) for row in rows]


@pytest.mark.parametrize("kind, key, reference_kind, reference", [
    ("String", "007", "Integer", 7),
    (("Integer", "000"), 7, "String", "7"),
    ("Integer", 7, "BigNumber", "7.00"),
])
def test_a_key_takes_the_references_type(run_steps, kind, key, reference_kind, reference):
    done = look_up(run_steps, column("in", kind, [key]), column("references", reference_kind, [reference]), ["v"],
                   [{"name": "v"}])
    assert done.rows["lookup"][0][1] == reference


def test_a_key_that_does_not_convert_names_its_row(run_steps):
    rows, references = column("in", "String", ["1", "two"]), column("references", "Integer", [1])
    message = output(look_up(run_steps, rows, references, ["v"], [], expect=1))
    assert "row 2" in message and "'two'" in message


@pytest.mark.parametrize("kind, default, expected", [
    ("Number", "-1.5", -1.5),
    ("BigNumber", "1.50", "1.50"),
    ("Boolean", "", False),
    ("Boolean", "y", True),
    ("Date", "12/31/1999 1:30 PM", "1999-12-31T13:30:00.000Z"),
    ("Integer", "n/a", None),
])
def test_defaults(run_steps, kind, default, expected):
    references = grid("references", {"v": "Integer", "value": kind}, [[2, None]])
    done = look_up(run_steps, column("in", "Integer", [1, 2]), references, ["v"],
                   [{"name": "value", "default": default, "type": kind}])
    assert done.rows["lookup"] == [[1, expected], [2, None]]
