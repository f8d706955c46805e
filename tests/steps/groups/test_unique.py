import itertools

import pytest

from support.keyed import WORDS, column, in_every_mode, named, ordered, output, random_rows
from support.ktr import grid, step

FIELDS = {"k": "Integer", "s": "String", "n": "Integer"}
ROWS = random_rows(5, 1000, lambda r: r.choice([1, r.randrange(60), -r.randrange(60) << 33]), WORDS)


def with_duplicates(run_steps, rows, unique, mode):
    done = run_steps([grid("in", FIELDS, rows), unique, step("kept", "Dummy"), step("dropped", "Dummy")], *mode,
                     hops=[("in", "unique"), ("unique", "kept"), ("unique", "dropped")], errors=[("unique", "dropped")])
    return done.rows["kept"], done.rows["dropped"]


@in_every_mode
@pytest.mark.parametrize("reject", [False, True])
@pytest.mark.parametrize("keys", [["k"], ["k", "s"]])
def test_hash_set_keeps_first_rows_in_order(run_steps, mode, reject, keys):
    firsts = {}
    for row in ROWS:
        firsts.setdefault(tuple(row[:len(keys)]), row)
    unique = step("unique", "UniqueRowsByHashSet", fields=named(*keys), reject_duplicate_row=reject,
                  error_description="again")
    kept, dropped = with_duplicates(run_steps, ROWS, unique, mode)
    assert kept == list(firsts.values())
    assert dropped == [[*row, 1, "again", ",".join(keys), "UNRH001"] for row in ROWS if reject and row not in kept]


@in_every_mode
def test_unique_counts_and_rejects_neighbours(run_steps, mode):
    rows = ordered(ROWS, 0)
    unique = step("unique", "Unique", fields=named("k"), count_rows=True, count_field="n", reject_duplicate_row=True)
    kept, dropped = with_duplicates(run_steps, rows, unique, mode)
    groups = [list(members) for _, members in itertools.groupby(rows, lambda row: row[0])]
    assert kept == [[*members[0], len(members)] for members in groups]
    assert [row[:3] for row in dropped] == [row for members in groups for row in members[1:]]


@in_every_mode
def test_sequence_restarts_when_a_field_changes(run_steps, mode):
    rows = ordered(ROWS, 0)
    steps = [grid("in", FIELDS, rows),
             step("number", "FieldsChangeSequence", resultfieldName="r", start=10, increment=-2, fields=named("k"))]
    assert run_steps(steps, *mode).rows["number"] == [
        [*row, 10 - 2 * index] for _, members in itertools.groupby(rows, lambda row: row[0])
        for index, row in enumerate(members)]


def test_a_sequence_does_not_wrap_around(run_steps):
    steps = [column("in", "Integer", [1, 1]),
             step("number", "FieldsChangeSequence", resultfieldName="r", start=2**63 - 1)]
    assert "too large for an Integer" in output(run_steps(steps, expect=1))
