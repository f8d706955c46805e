import pytest

from support.ktr import grid, step
from support.one_step import added, listed, refusal, texts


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
