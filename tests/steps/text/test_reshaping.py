import pytest

from support.ktr import grid, step
from support.one_step import added, listed, refusal, texts, with_error_hop


def splitter(*fields, **options):
    fields = fields or ({"name": "a"}, {"name": "b"})
    return step("tested", "FieldSplitter", **{"splitfield": "s", "delimiter": ","} | options, **listed(*fields))


def test_parts_take_the_place_of_the_field(run_steps):
    source = grid("in", {"x": "Integer", "s": "String", "y": "Integer"}, [[1, "a::b::c", 2], [3, " ::", 4]])
    done = run_steps([source, splitter({"name": "s"}, {"name": "y", "ifnull": "?"}, delimiter="::")])
    assert [field["name"] for field in done.steps["tested"]["fields"]] == ["x", "s", "y_1", "y"]
    assert done.rows["tested"] == [[1, "a", "b", 2], [3, None, "?", 4]]


def test_a_lone_quote_loses_no_text(run_steps):
    good, bad = with_error_hop(run_steps, texts('"a,""b",c', '5" nail,x', '"open,x'), splitter(enclosure='"'))
    assert good == [['"a,""b"', "c"], ['5" nail', "x"]]
    assert [row[0] for row in bad] == ['"open,x']


def test_quotes_can_be_removed(run_steps):
    done = run_steps([texts('"a,b",c'), splitter(enclosure='"')], "--var", "KETTLE_SPLIT_FIELDS_REMOVE_ENCLOSURE=true")
    assert done.rows["tested"] == [["a,b", "c"]]


def test_ids_pass_over_null(run_steps):
    tested = splitter({"name": "a", "id": "a=", "idrem": True, "type": "Integer"}, {"name": "b", "id": "b="})
    assert run_steps([texts("b=x,a=1", None), tested]).rows["tested"] == [[1, "b=x"], [None, None]]


def to_rows(delimiter, **options):
    return step("tested", "SplitFieldToRows3", splitfield="s", delimiter=delimiter, newfield="part", **options)


@pytest.mark.parametrize("batch_size", [1, 2, 100])
def test_parts_are_numbered_across_rows_and_batches(run_steps, batch_size):
    rows = added(run_steps, texts("|a|", None, "b"), to_rows("|", rownum=True, rownum_field="n"),
                 "--batch-size", batch_size)
    assert [[part or None, number] for part, number in rows] == [[None, 1], ["a", 2], [None, 3], [None, 4], ["b", 5]]


def test_an_empty_match_at_the_start_gives_no_part(run_steps):
    assert added(run_steps, texts("OneTwo"), to_rows("(?=[A-Z])", delimiter_is_regex=True)) == [["One"], ["Two"]]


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


def test_two_values_for_one_cell_are_refused(run_steps):
    assert "two fields" in refusal(run_steps, SALES, normaliser(("a_name", "A", "name"), ("b_name", "A", "name")))


@pytest.mark.parametrize("batch_size", [1, 2, 100])
def test_a_short_last_group_is_filled_with_nulls(run_steps, batch_size):
    source = grid("in", {"s": "String", "id": "Integer"}, zip("abcde", range(5)))
    tested = step("tested", "Flattener", field_name="s", **listed({"name": "x"}, {"name": "y"}, {"name": "z"}))
    assert run_steps([source, tested], "--batch-size", batch_size).rows["tested"] == [
        [2, "a", "b", "c"], [4, "d", "e", None]]
