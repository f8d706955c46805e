import itertools

import pytest

from support.keyed import in_every_mode, named, ordered, output, random_rows
from support.ktr import grid, step

FIELDS = {"g": "Integer", "key": "String", "v": "String", "n": "Integer"}
ROWS = ordered(random_rows(7, 800, lambda r: r.choice([3, r.randrange(150)]), "abc",
                           lambda r: str(r.randint(1, 20))), 0)


def pivot(*targets, group=("g",)):
    fields = [{"field_name": "v", "key_value": key, "target_name": f"t{number}", "target_type": kind,
               "target_aggregation_type": function} for number, (key, kind, function) in enumerate(targets)]
    return step("pivot", "Denormaliser", key_field="key", group=named(*group), fields={"field": fields})


def expected_row(rows):
    a, b = ([row[2] for row in rows if row[1] == key] for key in "ab")
    numbers = [int(value) for value in a if value]
    return [rows[-1][0], rows[-1][3], b[-1] if b else None, float(len(b)), ",".join(filter(None, b)) or None,
            *([sum(numbers), sum(numbers) // len(numbers), min(numbers), max(numbers)] if numbers else [None] * 4)]


@in_every_mode
def test_matches_the_reference(run_steps, mode):
    targets = [("b", "String", "-"), ("b", "Number", "COUNT_ALL"), ("b", "String", "CONCAT_COMMA"),
               *(("a", "Integer", function) for function in ("SUM", "AVERAGE", "MIN", "MAX"))]
    assert run_steps([grid("in", FIELDS, ROWS), pivot(*targets)], *mode).rows["pivot"] == [
        expected_row(list(rows)) for _, rows in itertools.groupby(ROWS, lambda row: row[0])]


@pytest.mark.parametrize("kind, written, key", [(("Integer", "#,##0"), "1,200", "1200"), ("Number", "7", "7.0"),
                                                (("Date", "yyyyMMdd"), "20240131", "2024/01/31 00:00:00.000")])
def test_keys_are_matched_in_their_plain_spelling(run_steps, kind, written, key):
    steps = [grid("in", {"key": kind, "v": "String"}, [[written, "x"]]), pivot((key, "String", "-"), group=())]
    assert run_steps(steps).rows["pivot"] == [["x"]]


def test_only_values_with_the_key_must_convert(run_steps):
    rows = [[1, "b", "text", 0], [1, "a", "1", 0], [2, "a", "one", 0]]
    message = output(run_steps([grid("in", FIELDS, rows), pivot(("a", "Integer", "-"))], expect=1))
    assert "row 3" in message and "'one'" in message
