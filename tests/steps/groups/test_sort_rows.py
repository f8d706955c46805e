import itertools
from decimal import Decimal

import pytest

from support.keyed import SPILLING, WORDS, column, in_every_mode, order_of, ordered, output, random_rows, sort
from support.ktr import grid

FIELDS = {"s": "String", "i": "Integer", "x": "Number", "n": "Integer"}
ROWS = random_rows(1, 1500, WORDS, lambda r: r.choice([-1, 1]) * r.getrandbits(r.choice([2, 9, 40, 63])),
                   lambda r: r.randint(-50, 50) / 4)


def sorted_values(run_steps, kind, values, *arguments, **key):
    done = run_steps([column("in", kind, values), sort("sort", {"name": "v", **key})], *arguments)
    return [value for value, in done.rows["sort"]]


@in_every_mode
@pytest.mark.parametrize("keys", [
    [("s", True, True), ("i", True, True)],
    [("s", False, False), ("x", True, True)],
    [("x", False, True)],
    [("i", False, True), ("s", False, True)],
])
def test_is_a_stable_sort_in_kettles_order(run_steps, mode, keys):
    expected = ROWS
    for name, ascending, sensitive in reversed(keys):
        index = list(FIELDS).index(name)
        expected = sorted(expected, key=lambda row: order_of(row[index], not sensitive), reverse=not ascending)
    fields = [{"name": name, "ascending": up, "case_sensitive": sensitive} for name, up, sensitive in keys]
    assert run_steps([grid("in", FIELDS, ROWS), sort("sort", *fields)], *mode).rows["sort"] == expected


@in_every_mode
def test_unique_keeps_the_first_of_each_key(run_steps, mode):
    done = run_steps([grid("in", FIELDS, ROWS), sort("sort", "s", "x", unique_rows=True)], *mode)
    groups = itertools.groupby(ordered(ROWS, 0, 2), lambda row: (row[0], row[2]))
    assert done.rows["sort"] == [next(rows) for _, rows in groups]


@in_every_mode
def test_presorted_runs_are_sorted_apart_and_keep_their_order(run_steps, mode):
    rows = [[run, *row[1:]] for run, row in zip("b" * 700 + "aab" * 100 + "c" * 500, ROWS)]
    done = run_steps([grid("in", FIELDS, rows), sort("sort", {"name": "s", "presorted": True}, "x")], *mode)
    assert done.rows["sort"] == [row for _, run in itertools.groupby(rows, lambda row: row[0])
                                 for row in ordered(run, 2)]


@pytest.mark.parametrize("mode", [(), SPILLING])
def test_every_type_comes_through_unchanged(run_steps, mode):
    fields = {"b": "BigNumber", "d": ("Date", "yyyy-MM-dd"), "t": ("Timestamp", "yyyy-MM-dd HH:mm:ss.SSSSSSSSS"),
              "f": "Boolean", "y": "Binary", "n": "Integer"}
    rows = random_rows(2, 400, ["0", "-1.50", "1.5", "1.50", "-100", "9" * 30, "-" + "9" * 60 + ".25", "0.001", "15"],
                       ["1900-01-01", "1970-01-01", "2024-02-29"],
                       ["1969-12-31 23:59:59.999999999", "2020-01-01 00:00:00.000000001",
                        "2020-01-01 00:00:00.000000002"], ["Y", "N"], ["x", "yy"])
    done = run_steps([grid("in", fields, rows), sort("sort", "b", "t", "d", "f")], *mode)
    assert done.rows["sort"] == sorted(done.rows["in"], key=lambda row: [
        order_of(value) for value in (row[0] and Decimal(row[0]), row[2], row[1], row[3])])


def test_long_keys_with_a_common_beginning(run_steps):
    values = [row[0] for row in random_rows(3, 3000, lambda r: "https://example.org/" * 9 + str(r.randrange(900)))]
    assert sorted_values(run_steps, "String", values) == sorted(values, key=order_of)


@pytest.mark.parametrize("strength, expected", [
    (0, ["_z", "9", "É", "e", "E", "é", "ea", "e b", "e-c", "f"]),
    (1, ["_z", "9", "e", "E", "É", "é", "ea", "e b", "e-c", "f"]),
    (2, ["_z", "9", "e", "E", "é", "É", "ea", "e b", "e-c", "f"]),
])
def test_collator_strengths(run_steps, strength, expected):
    values = ["f", "e-c", "É", "e b", "e", "9", "E", "ea", "é", "_z"]
    assert sorted_values(run_steps, "String", values, collator_enabled=True, collator_strength=strength) == expected


def test_unknown_collator_strength_is_refused(run_steps):
    steps = [column("in", "String", ["a"]),
             sort("sort", {"name": "v", "collator_enabled": True, "collator_strength": 4})]
    assert "collator strength is 4" in output(run_steps(steps, expect=None))


def test_needs_the_disk_only_when_memory_is_short(run_steps, tmp_path):
    steps, no_disk = [grid("in", FIELDS, ROWS), sort("sort", "s")], {"TMPDIR": str(tmp_path / "absent")}
    run_steps(steps, env=no_disk)
    assert "absent" in output(run_steps(steps, *SPILLING, env=no_disk, expect=1))
