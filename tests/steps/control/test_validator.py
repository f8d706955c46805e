import pytest

from support.ktr import grid, step
from support.one_step import refusal, texts, with_error_hop


def validator(*rules, **options):
    return step("tested", "Validator", validator_field=[{"name": "s", "null_allowed": True} | rule for rule in rules],
                **options)


@pytest.mark.parametrize("rule, code, rejected", [
    ({"null_allowed": False}, "KVD001", [None]),
    ({"max_length": 2}, "KVD002", ["abc"]),
    ({"min_length": "${THREE}"}, "KVD003", ["北京", "12"]),
    ({"data_type": "Integer", "data_type_verified": True}, "KVD004", ["abc", "北京", "12", None]),
    ({"min_value": "a"}, "KVD005", ["12"]),
    ({"max_value": "abc"}, "KVD006", ["北京"]),
    ({"allowed_value": {"value": ["ABC", "12", None]}}, "KVD007", ["abc", "北京"]),
    ({"only_numeric_allowed": True}, "KVD008", ["abc", "北京"]),
    ({"start_string": "北"}, "KVD009", ["abc", "12"]),
    ({"end_string": "c"}, "KVD010", ["北京", "12"]),
    ({"start_string_not_allowed": "1"}, "KVD011", ["12"]),
    ({"end_string_not_allowed": "京"}, "KVD012", ["北京"]),
    ({"regular_expression": "\\w+"}, "KVD013", ["北京"]),
    ({"regular_expression_not_allowed": ".."}, "KVD014", ["北京", "12"]),
    ({"only_null_allowed": True}, "KVD015", ["abc", "北京", "12"]),
])
def test_each_rule_has_its_code(run_steps, rule, code, rejected):
    good, bad = with_error_hop(run_steps, texts("abc", "北京", "12", None), validator(rule), "--var", "THREE=3")
    assert [[row[0], row[-1]] for row in bad] == [[value, code] for value in rejected]
    assert len(good) == 4 - len(rejected)


def test_descriptions_are_joined(run_steps):
    tested = validator({"max_length": 1}, {"end_string": "z", "error_description": "no z"}, validate_all=True,
                       concat_errors=True, concat_separator="; ")
    _, [[_, count, description, fields, codes]] = with_error_hop(run_steps, texts("ab"), tested)
    assert description == "'ab' is longer than the greatest length, 1; no z"
    assert [count, fields, codes] == [2, "s; s", "KVD002; KVD010"]


def test_an_integer_is_not_among_numbers_that_round_to_it(run_steps):
    tested = validator({"data_type": "Number", "allowed_value": {"value": ["1.0", "2.4"]}})
    assert with_error_hop(run_steps, grid("in", {"s": "Integer"}, [[1], [2]]), tested)[0] == [[1]]


def test_two_rules_read_their_own_fields_of_one_source(run_steps):
    source = grid("in", {"s": "String", "n": "Integer"}, [["a", 2], ["a", 3], ["c", 1]])
    known = grid("known", {"letter": "String", "number": "String"}, [["a", "1"], ["b", "2"]])
    sourced = {"is_sourcing_values": True, "sourcing_step": "known"}
    tested = validator(sourced | {"sourcing_field": "letter"}, sourced | {"name": "n", "sourcing_field": "number"})
    done = run_steps([source, known, tested, step("bad", "Dummy")], "--batch-size", 1, errors=[("tested", "bad")],
                     hops=[("in", "tested"), ("known", "tested"), ("tested", "bad")])
    assert done.rows["tested"] == [["a", 2]]
    assert [row[-2] for row in done.rows["bad"]] == ["n", "s"]


def test_with_no_error_hop_the_message_names_the_value(run_steps):
    assert "'toolong' is longer" in refusal(run_steps, texts("ok", "toolong"), validator({"max_length": 3}))


def test_a_source_step_that_is_not_used_gives_ordinary_rows(run_steps):
    rule = {"name": "s", "is_sourcing_values": False, "sourcing_step": "in"}
    assert run_steps([texts("a"), step("tested", "Validator", validator_field=rule)]).rows["tested"] == [["a"]]
