import pytest

from support.ktr import grid, step
from support.one_step import added, listed, texts, with_error_hop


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
