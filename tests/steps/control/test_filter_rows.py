import random

import pytest

from support.ktr import grid, step
from support.one_step import refusal, texts, with_error_hop


def check(left, function, text=None, type="String", **more):
    return {"leftvalue": left, "function": function, "value": {"type": type, "text": text, "isnull": text is None},
            **more}


def filter_rows(condition, **targets):
    return step("filter", "FilterRows", compare={"condition": condition}, **targets)


ROWS = grid("in", {"id": "Integer", "n": "Number", "day": ("Date", "yyyy-MM-dd"), "s": "String", "t": "String"}, [
    [1, "2", "2024-01-31", "a;b", "a"], [2, "12000000", "2024-02-01", "b", "a;b"], [3, None, None, None, None],
    [4, "0.5", "1999-12-31", "北京", "北."]])


@pytest.mark.parametrize("condition, kept", [
    (check("n", "<", "2.0", "Number"), [4]),
    (check("n", "<=", "1.2E7", "Number"), [1, 2, 4]),
    (check("n", "=", None, "Number"), [3]),
    (check("n", ">", None, "Number"), [1, 2, 4]),
    (check("id", ">", "1.5", "Number"), [2, 3, 4]),
    (check("id", "=", "2"), [2]),
    (check("day", ">=", "2024/02/01 00:00:00.000", "Date"), [2]),
    (check("day", "STARTS WITH", "2024/01"), [1]),
    (check("n", "IN LIST", "2.0;1.2E7"), [1, 2]),
    (check("s", "CONTAINS", None), []),
    (check("s", "STARTS WITH", rightvalue="t"), [1]),
    (check("s", "IN LIST", rightvalue="t"), [2]),
    (check("s", "REGEXP", rightvalue="t"), [4]),
    (check("s", "LIKE", "??"), [4]),
    (check("s", "<>", "b", rightvalue="t"), [1, 3, 4]),
    ({"negated": True}, []),
    ({"function": "TRUE"}, [1, 2, 3, 4]),
])
def test_conditions(run_steps, condition, kept):
    assert [row[0] for row in run_steps([ROWS, filter_rows(condition)]).rows["filter"]] == kept


@pytest.mark.parametrize("seed", range(4))
def test_nested_conditions_go_from_left_to_right(run_steps, seed):
    chance = random.Random(seed)
    operators = {"AND": lambda a, b: a & b, "OR": lambda a, b: a | b, "XOR": lambda a, b: a ^ b,
                 "AND NOT": lambda a, b: a - b, "OR NOT": lambda a, b: a | (everything - b)}
    everything = set(range(40))

    def invent(depth):
        if depth == 0:
            rows = set(chance.sample(range(40), 20))
            condition = check("id", "IN LIST", ";".join(map(str, rows)))
        else:
            first, rows = invent(depth - 1)
            parts = [first]
            for name in chance.sample(sorted(operators), 3):
                part, its_rows = invent(depth - 1)
                parts.append(part | {"operator": name})
                rows = operators[name](rows, its_rows)
            condition = {"conditions": {"condition": parts}}
        negated = chance.random() < 0.3
        return condition | {"negated": negated}, everything - rows if negated else rows

    condition, expected = invent(2)
    done = run_steps([grid("in", {"id": "Integer"}, [[row] for row in range(40)]), filter_rows(condition)],
                     "--batch-size", 7)
    assert [row[0] for row in done.rows["filter"]] == sorted(expected)


def test_only_a_part_that_decides_can_fail_a_row(run_steps):
    source = grid("in", {"n": "Integer", "s": "String"}, [[1, "1"], [2, "none"], [3, "three"], [4, "5"]])
    parts = [check("s", "<>", "none"), check("n", "=", rightvalue="s", operator="AND")]
    good, bad = with_error_hop(run_steps, source, filter_rows({"conditions": {"condition": parts}}))
    assert good == [[1, "1"]]
    assert [row[:2] for row in bad] == [[3, "three"]]


def test_one_target_alone_gets_its_rows(run_steps):
    done = run_steps([texts("a", "b"), filter_rows(check("s", "=", "a"), send_false_to="rest"), step("rest", "Dummy")])
    assert done.rows["rest"] == [["b"]]


@pytest.mark.parametrize("condition, cause", [
    (check("dya", "IS NULL"), "'day'"),
    (check("id", "=", "twelve"), "twelve"),
    (check("s", "REGEXP", "(a"), "never closed"),
    (check("s", "SOUNDS LIKE", "a"), "SOUNDS LIKE"),
    ({"leftvalue": "s", "function": "="}, "no field or value on its right side"),
])
def test_mistakes_are_refused(run_steps, condition, cause):
    assert cause in refusal(run_steps, ROWS, filter_rows(condition))


def test_a_target_that_the_file_lacks_counts_as_not_named(run_steps):
    tested = filter_rows(check("id", "=", "2"), send_true_to="deleted", send_false_to="deleted too")
    assert [row[0] for row in run_steps([ROWS, tested, step("next", "Dummy")]).rows["next"]] == [2]
