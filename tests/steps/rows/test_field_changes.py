import pytest

from support.ktr import grid, step

ROWS = grid("rows", {"a": "Integer", "b": "String", "c": "Integer"}, [[1, "x", None], [None, None, 3]])


def change(name, type, **more):
    return step(f"{name} to {type}", "SelectValues", fields={"meta": {"name": name, "type": type, **more}})


@pytest.mark.parametrize("type, fields, message", [
    ("SelectValues", {}, "no field is selected"),
    ("SelectValues", {"field": [{"name": "a"}, {"name": "b", "rename": "a"}]}, "'a' is selected twice"),
    ("SelectValues", {"remove": [{"name": "a"}, {"name": "a"}]}, "'a' is removed twice"),
    ("SelectValues", {"meta": [{"name": "a"}, {"name": "A"}]}, "'a' is changed twice"),
    ("SelectValues", {"meta": {"name": "b", "type": "Date", "conversion_mask": "yyyy-MM-ddTHH"}}, "the letter T"),
    ("SetValueField", {"field": {"name": "a", "replaceby": "b"}}, "'b', which is String"),
    ("SetValueField", {"field": [{"name": "a", "replaceby": "c"}] * 2}, "'a' is set twice"),
    ("SetValueConstant", {"field": [{"name": "a", "value": 1}] * 2}, "'a' is set twice"),
    ("NullIf", {"field": {"name": "a", "value": "none"}}, "cannot read 'none' as Integer"),
])
def test_mistakes_are_refused(run_steps, type, fields, message):
    done = run_steps([ROWS, step("wrong", type, fields=fields)], expect=None)
    assert done.returncode != 0 and message in done.stdout + done.stderr


def test_dates_are_converted_in_the_chosen_zone_and_language(run_steps):
    rows = grid("rows", {"d": "String"}, [["31 févr. 2024 10"]])
    read = change("d", "Date", conversion_mask="d MMM yyyy HH", date_format_locale="fr_FR",
                  date_format_timezone="Asia/Tokyo", date_format_lenient="true")
    done = run_steps([rows, read, change("d", "String")])
    assert done.rows["d to String"] == [["2 Mar 2024 01"]]


def test_a_new_type_keeps_the_mask_unless_a_variable_says_otherwise(run_steps):
    steps = [grid("rows", {"n": ("Integer", "000")}, [[7]]), change("n", "Number"), change("n", "String")]
    assert run_steps(steps).rows["n to String"] == [["007"]]
    setting = "KETTLE_COMPATIBILITY_SELECT_VALUES_TYPE_CHANGE_USES_TYPE_DEFAULTS=Y"
    assert run_steps(steps, "--var", setting).rows["n to String"] == [["7.0"]]


def test_a_constant_that_does_not_fit_fails_only_rows_that_need_it(run_steps):
    rows = grid("rows", {"n": "Integer", "s": "String"}, [[1, None], [None, "x"]])
    done = run_steps([rows, step("fill", "IfNull", replaceAllByValue="n/a"), step("bad", "Dummy")],
                     errors=[("fill", "bad")])
    assert done.rows["fill"] == [[1, "n/a"]]
    [(_, text, _, cause, field, code)] = done.rows["bad"]
    assert (text, field, code) == ("x", "n", "IFNULL001") and "'n/a'" in cause


def test_empty_text_is_replaced_only_where_it_counts_as_null(run_steps):
    empty = step("empty", "SetValueConstant", fields={"field": {"name": "b", "set_empty_string": True}})
    fill = step("fill", "IfNull", selectFields=True, fields={"field": {"name": "b", "value": "-"}})
    assert [row[1] for row in run_steps([ROWS, empty, fill]).rows["fill"]] == ["-", "-"]
    done = run_steps([ROWS, empty, fill], "--var", "KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL=Y")
    assert [row[1] for row in done.rows["fill"]] == ["", ""]


def test_assignments_see_earlier_ones(run_steps):
    fields = {"field": [{"name": "a", "replaceby": "c"}, {"name": "c", "replaceby": "${FROM}"}]}
    done = run_steps([ROWS, step("set", "SetValueField", fields=fields)], "--var", "FROM=a")
    assert done.rows["set"] == [[None, "x", None], [3, None, 3]]


def test_overlapping_ranges_give_all_their_labels(run_steps):
    rules = [{"lower_bound": "-1.7976931348623157E308", "upper_bound": 10, "value": "low"},
             {"lower_bound": 5, "upper_bound": 20, "value": "middle"}]
    label = step("label", "NumberRange", inputField="n", outputField="range", rules={"rule": rules})
    done = run_steps([grid("rows", {"n": "String"}, [["5"], ["20"], ["x"], [None]]), label, step("bad", "Dummy")],
                     errors=[("label", "bad")])
    assert done.rows["label"] == [["5", "low,middle"], ["20", None], [None, None]]
    assert [row[-1] for row in done.rows["bad"]] == ["NumberRange001"]
