import pytest

from support.ktr import grid, step
from support.one_step import added, listed, refusal, texts


def switched(run_steps, source, cases, targets, **options):
    switch = step("switch", "SwitchCase", fieldname="s", **options,
                  cases={"case": [{"value": value, "target_step": target} for value, target in cases]})
    done = run_steps([source, switch, *(step(name, "Dummy") for name in targets)],
                     hops=[("in", "switch"), *(("switch", name) for name in targets)])
    return [[row[0] for row in done.rows[name]] for name in targets]


def test_cases_are_read_by_their_mask_and_compared_by_value(run_steps):
    source = grid("in", {"s": "BigNumber"}, [["1.5"], ["2"], [None]])
    assert switched(run_steps, source, [("1,50", "a")], ["a", "b"], default_target_step="b", case_value_format="0.00",
                    case_value_type="BigNumber", case_value_decimal=",", case_value_group=".") == [["1.5"], ["2", None]]


def test_a_row_goes_once_to_each_step_of_its_value(run_steps):
    cases = [("x", "a"), ("x", "a"), ("x", "b"), (None, "b")]
    assert switched(run_steps, texts("x", None, "y"), cases, ["a", "b"]) == [["x"], ["x", None]]


def test_the_first_contained_case_wins(run_steps):
    assert switched(run_steps, texts("ab", "b"), [("a", "a"), ("b", "b")], ["a", "b"],
                    use_contains=True) == [["ab"], ["b"]]


def test_a_default_step_with_no_hop_drops_its_rows(run_steps):
    assert switched(run_steps, texts("x", "y"), [("x", "a")], ["a"], default_target_step="gone") == [["x"]]


def mapper(*pairs, **options):
    return step("map", "ValueMapper", field_to_use="s", **options,
                **listed(*({"source_value": source, "target_value": target} for source, target in pairs)))


def test_the_last_mapping_counts_and_null_takes_no_default(run_steps):
    tested = mapper(("a", "1"), ("b", None), ("a", "2"), target_field="new", non_match_default="?")
    assert added(run_steps, texts("a", "b", "A", None), tested) == [["2"], [None], ["?"], [None]]


def test_a_field_that_is_changed_keeps_its_type(run_steps):
    source = grid("in", {"s": "Number"}, [["2"], ["3"], [None]])
    assert run_steps([source, mapper(("2.0", "7.5"), (None, "0"))]).rows["map"] == [[7.5], [3.0], [0.0]]


@pytest.mark.parametrize("pairs, cause", [([(None, "1"), (None, "2")], "more than one"), ([("1", "one")], "'one'")])
def test_impossible_mappings_are_refused(run_steps, pairs, cause):
    assert cause in refusal(run_steps, grid("in", {"s": "Integer"}, [[1]]), mapper(*pairs))
