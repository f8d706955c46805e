import pytest

from support.ktr import grid, step
from support.one_step import listed, refusal


def normaliser(*lines):
    return step("tested", "Normaliser", typefield="type",
                **listed(*(dict(zip(("name", "value", "norm"), line)) for line in lines)))


SALES = grid("in", {"id": "Integer", "a_qty": "Integer", "a_name": "String", "b_name": "String", "b_qty": "String",
                    "c_name": "String"}, [[1, 10, "ant", "bee", "20", "cat"], [2, None, "asp", None, "5", "cow"]])


@pytest.mark.parametrize("batch_size", [1, 4, 100])
def test_values_go_to_their_new_field_in_any_order(run_steps, batch_size):
    tested = normaliser(("a_qty", "A", "qty"), ("a_name", "A", "name"), ("b_name", "B", "name"), ("b_qty", "B", "qty"),
                        ("c_name", "C", "name"))
    assert run_steps([SALES, tested], "--batch-size", batch_size).rows["tested"] == [
        [1, "A", 10, "ant"], [1, "B", 20, "bee"], [1, "C", None, "cat"],
        [2, "A", None, "asp"], [2, "B", 5, None], [2, "C", None, "cow"]]


def test_values_in_a_string_field_have_javas_spelling(run_steps):
    source = grid("in", {"s": "String", "n": ("Number", "0"), "b": "Boolean"}, [["a", "2.5", "Y"]])
    tested = normaliser(*((name, name, "value") for name in "snb"))
    assert run_steps([source, tested]).rows["tested"] == [["s", "a"], ["n", "2.5"], ["b", "true"]]


def test_two_values_for_one_cell_are_refused(run_steps):
    assert "two fields" in refusal(run_steps, SALES, normaliser(("a_name", "A", "name"), ("b_name", "A", "name")))


@pytest.mark.parametrize("batch_size", [1, 2, 100])
def test_a_short_last_group_is_filled_with_nulls(run_steps, batch_size):
    source = grid("in", {"s": "String", "id": "Integer"}, zip("abcde", range(5)))
    tested = step("tested", "Flattener", field_name="s", **listed({"name": "x"}, {"name": "y"}, {"name": "z"}))
    assert run_steps([source, tested], "--batch-size", batch_size).rows["tested"] == [
        [2, "a", "b", "c"], [4, "d", "e", None]]
