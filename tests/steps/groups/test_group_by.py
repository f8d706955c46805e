import itertools
import math
import statistics

import pytest

from support.keyed import WORDS, column, in_every_mode, named, order_of, ordered, output, random_rows, sort
from support.ktr import grid, step

FIELDS = {"k": "Integer", "w": "String", "i": "Integer", "x": "Number", "s": "String", "n": "Integer"}
# A few large groups and many tiny ones, with keys both close together and far apart.
ROWS = random_rows(4, 1200, lambda r: r.choice([0, -1, r.randrange(300), r.randrange(200) << 40]), WORDS,
                   lambda r: r.randint(-9, 9), lambda r: r.randint(-999, 999) / 10, WORDS)


def percentile(values, percent):
    values = sorted(values)
    place = min(max(percent * (len(values) + 1) / 100, 1), len(values))
    low = values[int(place) - 1]
    return low + place % 1 * (values[math.ceil(place) - 1] - low)


def of_values(function, if_none=None):
    return lambda values: function(present) if (present := [v for v in values if v is not None]) else if_none


def near(function):
    return lambda values: pytest.approx(function(values))


FUNCTIONS = [
    ("SUM", "i", "", of_values(sum)),
    ("SUM", "x", "", of_values(lambda values: list(itertools.accumulate(values))[-1])),
    ("AVERAGE", "i", "", of_values(lambda values: int(sum(values) / len(values)))),
    ("AVERAGE", "x", "", of_values(near(statistics.mean))),
    ("MEDIAN", "i", "", of_values(statistics.median, "NaN")),
    ("PERCENTILE", "x", "90", of_values(near(lambda values: percentile(values, 90)), "NaN")),
    ("PERCENTILE_NEAREST_RANK", "x", "25", of_values(lambda values: sorted(values)[math.ceil(len(values) / 4) - 1])),
    ("STD_DEV", "x", "", of_values(near(statistics.pstdev))),
    ("MIN", "s", "", of_values(lambda values: min(values, key=order_of))),
    ("MAX", "x", "", of_values(max)),
    ("FIRST", "s", "", of_values(lambda values: values[0])),
    ("LAST", "s", "", of_values(lambda values: values[-1])),
    ("FIRST_INCL_NULL", "i", "", lambda values: values[0]),
    ("LAST_INCL_NULL", "s", "", lambda values: values[-1]),
    ("COUNT_ALL", "s", "", of_values(len, 0)),
    ("COUNT_ANY", "s", "", len),
    ("COUNT_DISTINCT", "n", "", lambda values: len(set(values))),
    ("CONCAT_COMMA", "i", "", of_values(lambda values: ", ".join(map(str, values)), "")),
    ("CONCAT_STRING", "w", "|", of_values("|".join, "")),
]


def group(kind, keys, functions, **options):
    fields = [{"aggregate": f"a{number}", "type": function[0], "subject": function[1], "valuefield": function[2]}
              for number, function in enumerate(functions)]
    return step("group", kind, group=named(*keys), fields={"field": fields}, **options)


def results(rows, functions=FUNCTIONS):
    return [compute([row[list(FIELDS).index(subject)] for row in rows]) for _, subject, _, compute in functions]


def aggregate(run_steps, kind, values, function, *arguments, parameter=""):
    steps = [column("in", kind, values), group("GroupBy", [], [(function, "v", parameter)])]
    return run_steps(steps, *arguments, expect=None)


@in_every_mode
def test_group_by_matches_the_reference(run_steps, mode):
    rows = ordered(ROWS, 0)
    done = run_steps([grid("in", FIELDS, rows), group("GroupBy", ["k"], FUNCTIONS)], *mode)
    assert done.rows["group"] == [[key, *results(list(members))]
                                  for key, members in itertools.groupby(rows, lambda row: row[0])]


@in_every_mode
@pytest.mark.parametrize("keys", [[], ["k"], ["k", "w"]])
def test_memory_group_by_matches_the_reference_in_order_of_first_rows(run_steps, mode, keys):
    functions = FUNCTIONS + [("COUNT_DISTINCT", "s", "", of_values(lambda values: len(set(values)), 0))]
    groups = {}
    for row in ROWS:
        groups.setdefault(tuple(row[:len(keys)]), []).append(row)
    done = run_steps([grid("in", FIELDS, ROWS), group("MemoryGroupBy", keys, functions)], *mode)
    assert done.rows["group"] == [[*key, *results(members, functions)] for key, members in groups.items()]


@in_every_mode
def test_all_rows_with_running_totals_and_line_numbers(run_steps, mode):
    rows = ordered(ROWS, 0)
    running = [("CUM_SUM", "i", "", of_values(sum)), ("CUM_AVG", "i", "", of_values(near(statistics.mean)))]
    steps = [grid("in", FIELDS, rows), group("GroupBy", ["k"], FUNCTIONS[:1] + running, all_rows=True, add_linenr=True,
                                             linenr_fieldname="line")]
    groups = [list(members) for _, members in itertools.groupby(rows, lambda row: row[0])]
    assert run_steps(steps, *mode).rows["group"] == [
        [*row, *results(members, FUNCTIONS[:1]), *results(members[:line], running), line]
        for members in groups for line, row in enumerate(members, 1)]


def test_a_sum_too_large_for_an_integer_stops_the_run(run_steps):
    done = aggregate(run_steps, "Integer", [2**63 - 1, 1], "SUM")
    assert done.returncode == 1 and "'a0': the sum 9223372036854775808 is too large" in output(done)


@pytest.mark.parametrize("kind, values, function, expected", [
    ("Integer", [2**63 - 1, 5, -6], "SUM", 2**63 - 2),
    ("Integer", [2**63 - 1, 2**63 - 3], "AVERAGE", 2**63 - 2),
    ("BigNumber", ["1", "2"], "AVERAGE", "1.5"),
    ("BigNumber", ["1", "0", "0"], "AVERAGE", "0." + "3" * 34),
    ("BigNumber", ["1.0", "1.00", "2"], "COUNT_DISTINCT", 2),
    ("String", ["1.5", None, "2"], "SUM", 3.5),
    ("Number", [1, 3], "STD_DEV_SAMPLE", math.sqrt(2)),
    ("Integer", [None], "COUNT_DISTINCT", None),
])
def test_single_results(run_steps, kind, values, function, expected):
    assert aggregate(run_steps, kind, values, function).rows["group"] == [[expected]]


@pytest.mark.parametrize("variable, values, function, expected", [
    ("KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO", [None, None], "SUM", 0),
    ("KETTLE_AGGREGATION_MIN_NULL_IS_VALUED", [3, None, 1], "MIN", None),
])
def test_kettles_variables(run_steps, variable, values, function, expected):
    assert aggregate(run_steps, "Integer", values, function, "--var", f"{variable}=Y").rows["group"] == [[expected]]


def test_text_that_is_no_number_names_its_row(run_steps):
    done = aggregate(run_steps, "String", ["1", "2", "many"], "SUM")
    assert done.returncode == 1 and "row 3" in output(done) and "many" in output(done)


def test_a_bad_percentile_is_refused(run_steps):
    done = aggregate(run_steps, "Number", [1], "PERCENTILE", parameter="120")
    assert "the percentile of 'a0' is '120'" in output(done)


@pytest.mark.parametrize("kind", ["GroupBy", "MemoryGroupBy"])
@pytest.mark.parametrize("functions, expected", [(["SUM"], []), (["SUM", "COUNT_ANY"], [[None, None, 0]])])
def test_old_files_give_a_row_for_empty_input_if_they_count(run_steps, kind, functions, expected):
    steps = [column("in", "Integer", []), group(kind, ["v"], [(function, "v", "") for function in functions])]
    assert run_steps(steps).rows["group"] == expected


@pytest.mark.parametrize("kind, expected", [("GroupBy", [["b", 1], ["A", 2]]),
                                            ("MemoryGroupBy", [["b", 1], ["a", 1], ["A", 1]])])
def test_after_a_sort_that_ignores_case(run_steps, kind, expected):
    steps = [column("in", "String", ["a", "b", "A"]),
             sort("sort", {"name": "v", "case_sensitive": False, "ascending": False}),
             group(kind, ["v"], [("COUNT_ANY", "", "")])]
    assert run_steps(steps).rows["group"] == expected


@pytest.mark.parametrize("sorts", [False, True])
def test_warns_of_a_missing_sort(run_steps, sorts):
    steps = [column("in", "String", ["a"]), *[sort("sort", "v")] * sorts, group("GroupBy", ["v"], [])]
    done = run_steps(steps, "--level", "Detailed")
    assert ("must be sorted on 'v'" in output(done)) != sorts
