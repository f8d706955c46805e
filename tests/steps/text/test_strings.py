import pytest

from support.ktr import grid, step
from support.one_step import added, listed, refusal, texts, with_error_hop


def on_s(type, *lines):
    return step("tested", type, **listed(*({"in_stream_name": "s", "out_stream_name": "new"} | line for line in lines)))


def test_operations_apply_in_order_and_leave_null_alone(run_steps):
    line = {"trim_type": "both", "lower_upper": "upper", "padding_type": "left", "pad_char": "${FILL}", "pad_len": 6,
            "digits": "remove_digits"}
    assert added(run_steps, texts(" é1 ", None), on_s("StringOperations", line), "--var", "FILL=<>") == [
        ["<><>É"], [None]]


def test_choices_may_be_worded_as_in_the_dialog(run_steps):
    line = {"init_cap": "Y", "mask_xml": "None", "digits": "remove", "remove_special_characters": "horizontal tab"}
    assert added(run_steps, texts("a1\tb"), on_s("StringOperations", line)) == [["AB"]]


@pytest.mark.parametrize("type", ["StringOperations", "StringCut", "ReplaceString"])
def test_only_strings_are_accepted(run_steps, type):
    assert "must be a String" in refusal(run_steps, grid("in", {"s": "Integer"}, [[1]]), on_s(type, {}))


def test_padding_has_a_limit(run_steps):
    line = {"padding_type": "right", "pad_char": "x", "pad_len": 2_000_000_000}
    assert "100,000" in refusal(run_steps, texts("a"), on_s("StringOperations", line))


def test_cuts_at_the_edges(run_steps):
    cuts = {(0, 0): "ab😀d", (2, 0): None, (1, 99): "b😀d", (6, 9): None, (0, 3): "ab", (3, 5): "😀d", (0, -99): "ab😀d",
            (-1, -3): "😀", (-3, -1): None, (-6, -9): None, (1, -1): "ab😀d"}
    lines = [{"cut_from": first, "cut_to": last} for first, last in cuts]
    assert added(run_steps, texts("ab😀d"), on_s("StringCut", *lines)) == [list(cuts.values())]


@pytest.mark.parametrize("line, expected", [
    ({"replace_string": "é"}, "É_ a.b _猫"),
    ({"replace_string": "é", "is_unicode": "yes"}, "__ a.b _猫"),
    ({"replace_string": "A.", "whole_word": "yes"}, "Éé _b é猫"),
    ({"replace_string": ".", "replace_by_string": "\\"}, "Éé a\\b é猫"),
    ({"replace_string": ".", "replace_by_string": "\\\\$0"}, "Éé a\\.b é猫"),
    ({"replace_string": ".", "set_empty_string": True}, "Éé ab é猫"),
    ({"replace_string": "\\w+", "use_regex": "yes"}, "Éé _._ é猫"),
    ({"replace_string": "\\w+", "use_regex": "yes", "is_unicode": "yes"}, "_ _._ _"),
])
def test_replacements(run_steps, line, expected):
    tested = on_s("ReplaceString", {"replace_by_string": "_"} | line)
    assert added(run_steps, texts("Éé a.b é猫"), tested) == [[expected]]


def test_a_replacement_from_a_field_stays_text(run_steps):
    source = grid("in", {"s": "String", "by": "String"}, [["<x>", "C:\\dir $5"], ["x", None], ["<x>", None]])
    tested = on_s("ReplaceString", {"replace_string": "x", "replace_field_by_string": "by"})
    assert added(run_steps, source, tested) == [["<C:\\dir $5>"], [None], ["<x>"]]


def test_a_bad_template_in_a_field_fails_its_row(run_steps):
    source = grid("in", {"s": "String", "by": "String"}, [["x", "$1$1"], ["x", "$2"]])
    good, bad = with_error_hop(run_steps, source, on_s(
        "ReplaceString", {"replace_string": "(x)", "use_regex": "yes", "replace_field_by_string": "by"}))
    assert good == [["x", "$1$1", "xx"]]
    assert [row[-2:] for row in bad] == [["by", "ReplaceString001"]]


def regex_eval(pattern, *groups, **options):
    return step("tested", "RegexEval", script=pattern, matcher="s", resultfieldname="matches",
                allowcapturegroups=bool(groups), **listed(*groups), **options)


def test_groups_are_converted_and_may_be_skipped(run_steps):
    number = {"name": "n", "type": "Integer", "nullif": "n/a", "ifnull": "-1"}
    tested = regex_eval("(.):([^:]*)", {"name": None}, number)
    good, bad = with_error_hop(run_steps, texts("a:7", "a:N/A ", "a:n", "other", None), tested)
    assert good == [["a:7", True, 7], ["a:N/A ", True, -1], ["other", False, -1], [None, False, None]]
    assert [[row[0], *row[-2:]] for row in bad] == [["a:n", "n", "REGEX001"]]


def test_canonical_equivalence_and_variables(run_steps):
    tested = regex_eval("caf${E}", canoneq=True, usevar=True)
    assert added(run_steps, texts("café", "cafe\u0301", "cafe"), tested, "--var", "E=e\u0301") == [
        [True], [True], [False]]


def test_each_group_needs_a_field(run_steps):
    assert "2 groups, but 1 field" in refusal(run_steps, texts("ab"), regex_eval("(a)(b)", {"name": "a"}))


def test_a_choice_in_italian_spoons_word_is_understood(run_steps):
    tested = step("tested", "StringOperations", **listed({"in_stream_name": "s", "lower_upper": "minuscolo"}))
    assert run_steps([texts("Roma"), tested]).rows["tested"] == [["roma"]]
