from support.ktr import grid, step
from support.text_files import declared

SOURCE = grid("in", {"item": "String", "day": ("Date", "yyyy/MM"), "qty": "Integer"},
              [["a/b", "2024/02", 5], [None, None, None]])


def concat(fields, remove=False, **options):
    return step("concat", "ConcatFields", separator="/", enclosure='"', enclosure_fix_disabled=False, **options,
                fields=declared(fields), ConcatFields={"targetFieldName": "joined", "removeSelectedFields": remove})


def test_with_no_list_all_fields_are_joined_and_only_strings_are_quoted(run_steps):
    assert run_steps([SOURCE, concat({}, remove=True)]).rows["concat"] == [['"a/b"/2024/02/5'], ["//"]]


def test_header_footer_and_ending_are_rows(run_steps):
    joined = concat({"day": {}, "item": {"length": 1}}, remove=True, header=True, footer=True, endedLine="END")
    assert run_steps([SOURCE, joined]).rows["concat"] == [
        [None, "day/item"], [5, "2024/02/a"], [None, "/ "], [None, "day/item"], [None, "END"]]


def test_a_fast_dump_forces_quotes_on_every_value(run_steps):
    joined = concat({"item": {"nullif": "-"}, "qty": {"format": "000"}}, enclosure_forced=True,
                    file={"fast_dump": True})
    assert [row[-1] for row in run_steps([SOURCE, joined]).rows["concat"]] == ['"a/b"/"5"', '"-"/""']
