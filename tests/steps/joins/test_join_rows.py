import itertools

import pytest

from support.keyed import WORDS, in_every_mode, random_rows
from support.ktr import grid, step

TABLES = {"a": random_rows(1, 7, WORDS), "b": random_rows(2, 45, range(9)), "c": random_rows(3, 3)}
FIELDS = {"a": {"s": "String", "n": "Integer"}, "b": {"i": "Integer", "n": "Integer"}, "c": {"n": "Integer"}}


def join(run_steps, *arguments, **options):
    steps = [grid(name, FIELDS[name], rows) for name, rows in TABLES.items()] + [step("join", "JoinRows", **options)]
    return run_steps(steps, *arguments, hops=[(name, "join") for name in TABLES]).rows["join"]


@in_every_mode
@pytest.mark.parametrize("main, order", [("", "abc"), ("c", "cba")])
def test_the_main_stream_comes_first_and_changes_slowest(run_steps, mode, main, order):
    assert join(run_steps, *mode, main=main) == [sum(rows, []) for rows in itertools.product(*map(TABLES.get, order))]


@in_every_mode
def test_the_condition_sees_renamed_fields(run_steps, mode):
    condition = {"leftvalue": "i", "function": "=", "rightvalue": "n_2"}
    assert join(run_steps, *mode, compare={"condition": condition}) == [
        a + b + c for a, b, c in itertools.product(*TABLES.values()) if b[0] == c[0]]


def test_the_copies_of_a_step_are_one_stream(run_steps):
    steps = [grid("a", FIELDS["a"], TABLES["a"]), grid("c", FIELDS["c"], TABLES["c"]),
             step("copies", "Dummy", copies=2), step("join", "JoinRows", main="a")]
    assert len(run_steps(steps, hops=[("a", "join"), ("c", "copies"), ("copies", "join")]).rows["join"]) == 21
