import decimal
import hashlib
import random
import zlib

import pytest

from support.ktr import grid, step

DAY = ("Date", "yyyy-MM-dd")
MINUTE = ("Date", "yyyy-MM-dd HH:mm")


def calculation(code, operands="a", type="None", name="result", **more):
    fields = dict(zip(("field_a", "field_b", "field_c"), operands))
    return {"field_name": name, "calc_type": code, **fields, "value_type": type, "conversion_mask": "", **more}


@pytest.fixture
def calculate(run_steps):
    """Gives the last field of each row, or of the error hop's `error_text` where the row failed."""
    def run(code, types, rows, type="None", *arguments, env=None, **options):
        fields = dict(zip("abc", types))
        steps = [grid("rows", fields, rows), step("calc", "Calculator", calculation=calculation(code, fields, type),
                                                  **options), step("bad", "Dummy")]
        done = run_steps(steps, *arguments, env=env, errors=[("calc", "bad")])
        return [row[-1] for row in done.rows["calc"]], [row[len(types) + 1] for row in done.rows["bad"]]
    return run


@pytest.mark.parametrize("code, types, row, type, expected", [
    ("ADD", ["Boolean", "Boolean"], ["N", "Y"], "Boolean", True),
    ("ADD3", ["Boolean"] * 3, ["N", "N", "Y"], "Boolean", True),
    ("ADD", ["String", ("Integer", "000")], ["no. ", 7], "String", "no. 007"),
    ("ADD", ["Integer", "String"], [1, "2"], "Integer", 3),
    ("ADD", ["Number", "BigNumber"], [0.1, "0.20000000000000000001"], "BigNumber", "0.30000000000000000001"),
    ("SUBTRACT", [DAY, DAY], ["2024-01-02", "2024-01-01"], "Integer", 86_400_000),
    ("MULTIPLY", ["Integer", "String"], [3, "ab"], "String", "ababab"),
    ("DIVIDE", ["Integer", "Integer"], [7, 2], "None", 3.0),
    ("DIVIDE", ["Number", "Number"], [1, 0], "None", "Infinity"),
    ("DIVIDE", ["BigNumber", "Integer"], [2, 3], "BigNumber", "0." + "6" * 33 + "7"),
    ("REMAINDER", ["BigNumber", "Integer"], ["-7.5", 2], "BigNumber", "-1.5"),
    ("REMAINDER", ["Integer", "Integer"], [-2**63, -1], "Integer", 0),
    ("SQUARE_ROOT", ["Integer"], [8], "Integer", 3),
    ("PERCENT_1", ["Integer", "Integer"], [1, 3], "None", 33.0),
    ("COMBINATION_2", ["Integer", "Integer"], [3, 4], "Integer", 5),
    ("ABS", ["Integer"], [-2**53 - 1], "None", 2**53 + 1),
    ("CEIL", ["BigNumber"], ["12345678901234567890.1"], "BigNumber", "12345678901234567891"),
    ("ROUND_1", ["Number"], ["0.49999999999999994"], "None", 0),
    ("ROUND_2", ["Number", "Integer"], ["1.005", 2], "None", 1.01),
    ("ROUND_2", ["Integer", "Integer"], [-150, -2], "Integer", -100),
    ("ROUND_CUSTOM_1", ["Number", "Integer"], [2.5, 6], "None", 2.0),
    ("ROUND_CUSTOM_2", ["Number", "Integer", "Integer"], [-1.231, 2, 0], "None", -1.24),
    ("NVL", ["Integer", "Number"], [None, 1.5], "Number", 1.5),
    ("NVL", ["Integer", "String"], [1, "not needed"], "Integer", 1),
    ("COPY_FIELD", ["Integer"], [5], "None", 5),
    ("-", ["Integer"], [5], "String", None),
    ("ADD_DAYS", [DAY, "Integer"], [None, 1], "None", None),
    ("ADD_MONTHS", [DAY, "Integer"], ["2024-01-31", -14], "None", "2022-11-30T00:00:00.000Z"),
    ("ADD_SECONDS", ["Timestamp", "Integer"], ["2024-01-01 00:00:00.000000001", 1], "Timestamp",
     "2024-01-01T00:00:01.000000001Z"),
    ("ADD_TIME_TO_DATE", [DAY, "String", "String"], ["2024-01-01", "0130", "HHmm"], "None", "2024-01-01T01:30:00.000Z"),
    ("ADD_TIME_TO_DATE", [DAY, "String"], ["2024-01-01", None], "None", "2024-01-01T00:00:00.000Z"),
    ("YEAR_OF_DATE", [("String", "dd.MM.yyyy")], ["01.02.2003"], "None", 2003),
    ("DATE_WORKING_DIFF", [DAY, DAY], ["2024-01-15", "2024-01-05"], "None", 7),
    ("DATE_WORKING_DIFF", [DAY, DAY], ["2024-01-06", "2024-01-09"], "None", -2),
    ("STRING_LEN", ["Integer"], [-1000], "None", 5),
    ("REMOVE_CRLF", ["String"], ["a\r\nb\tc"], "None", "ab\tc"),
    ("REMOVE_CR", ["String"], ["a\r\nb"], "None", "a\nb"),
    ("REMOVE_LF", ["String"], ["a\r\nb"], "None", "a\rb"),
    ("REMOVE_TAB", ["String"], ["a\tb"], "None", "ab"),
    ("MASK_XML", ["String"], ["<é>"], "None", "&lt;&#233;&gt;"),
    ("UNESCAPE_XML", ["String"], ["&apos;&eacute;"], "None", "'&eacute;"),
    ("UNESCAPE_HTML", ["String"], ["&eacute;"], "None", "é"),
    ("USE_CDATA", ["String"], ["a"], "None", "<![CDATA[a]]>"),
    ("ESCAPE_SQL", ["String"], ["o'c"], "None", "o''c"),
    ("BYTE_TO_HEX_ENCODE", ["String"], ["Aé"], "None", "41E9"),
    ("HEX_TO_BYTE_DECODE", ["String"], ["941e9"], "None", "\tAé"),
    ("CHAR_TO_HEX_ENCODE", ["String"], ["A😀"], "None", "0041D83DDE00"),
    ("HEX_TO_CHAR_DECODE", ["String"], ["41D83DDE00"], "None", "A😀"),
    ("SOUNDEX", ["String"], ["Robert"], "None", "R163"),
    ("REFINED_SOUNDEX", ["String"], ["testing"], "None", "T6036084"),
    ("METAPHONE", ["String"], ["Smith"], "None", "SM0"),
    ("DOUBLE_METAPHONE", ["String"], ["Schmidt"], "None", "XMT"),
    ("LEVENSHTEIN_DISTANCE", ["String", "String"], ["abcd", "abdc"], "None", 2),
    ("DAMERAU_LEVENSHTEIN", ["String", "String"], ["abcd", "abdc"], "None", 1),
    ("NEEDLEMAN_WUNSH", ["String", "String"], ["abcd", "abxd"], "None", -1),
    ("JARO", ["String", "String"], ["martha", "marhta"], "None", pytest.approx(0.944, abs=0.001)),
    ("JARO_WINKLER", ["String", "String"], ["martha", "marhta"], "None", pytest.approx(0.961, abs=0.001)),
])
def test_calculation(calculate, code, types, row, type, expected):
    assert calculate(code, types, [row], type) == ([expected], [])


@pytest.mark.parametrize("code, types, bad, cause", [
    ("MULTIPLY", ["Integer", "Integer"], [2**62, 2], f"{2**62} * 2 does not fit"),
    ("DIVIDE", ["Integer", "Integer"], [-2**63, -1], "does not fit"),
    ("DIVIDE", ["BigNumber", "Integer"], ["1.5", 0], "cannot divide '1.5' by zero"),
    ("ABS", ["Integer"], [-2**63], "does not fit"),
    ("ROUND_1", ["Number"], ["1E19"], "does not fit"),
    ("SQUARE_ROOT", ["BigNumber"], [-4], "'-4' has no square root"),
    ("ROUND_CUSTOM_1", ["Number", "Integer"], [1, 9], "9 is no rounding mode"),
    ("ROUND_2", ["BigNumber", "Integer"], [1, 10**9], "limit"),
    ("ADD_MONTHS", ["Integer", "Integer"], [0, 10**15], "out of range"),
    ("MULTIPLY", ["String", "Integer"], ["ab", 10**12], "100 MB"),
    ("HEX_TO_BYTE_DECODE", ["String"], ["4g"], "'4g' is not hexadecimal"),
    ("HEX_TO_CHAR_DECODE", ["String"], ["D83D"], "half a character"),
    ("BYTE_TO_HEX_ENCODE", ["String"], ["张"], "does not fit one byte"),
    ("SOUNDEX", ["String"], ["Émile"], "mile"),
])
def test_a_bad_row_fails_alone(calculate, code, types, bad, cause):
    good = [1] * len(types)
    results, errors = calculate(code, types, [good, bad, good])
    assert len(results) == 2 and len(errors) == 1 and cause in errors[0]


def test_numbers_round_as_their_shortest_digits_do(calculate):
    generator = random.Random(3)
    numbers = [decimal.Decimal(generator.randint(-10**7, 10**7)).scaleb(-3) for _ in range(2000)]
    results, _ = calculate("ROUND_STD_2", ["Number", "Integer"], [[number, 2] for number in numbers])
    assert results == [float(number.quantize(decimal.Decimal("0.01"), decimal.ROUND_HALF_UP)) for number in numbers]


def test_variables_set_how_big_numbers_divide(calculate):
    settings = ["--var", "KETTLE_BIGDECIMAL_DIVISION_PRECISION=3",
                "--var", "KETTLE_BIGDECIMAL_DIVISION_ROUNDING_MODE=DOWN"]
    assert calculate("DIVIDE", ["BigNumber", "BigNumber"], [[2, 3]], "BigNumber", *settings) == (["0.666"], [])


@pytest.mark.parametrize("code, types, row, expected", [
    ("ADD_DAYS", [MINUTE, "Integer"], ["2024-03-30 12:00", 1], "2024-03-31T10:00:00.000Z"),
    ("ADD_HOURS", [MINUTE, "Integer"], ["2024-03-30 12:00", 24], "2024-03-31T11:00:00.000Z"),
    ("DATE_DIFF", [MINUTE, MINUTE], ["2024-03-31 12:00", "2024-03-30 12:00"], 1),
    ("REMOVE_TIME_FROM_DATE", [MINUTE], ["2024-03-31 12:00"], "2024-03-30T23:00:00.000Z"),
])
def test_days_follow_the_wall_clock(calculate, code, types, row, expected):
    assert calculate(code, types, [row], env={"TZ": "Europe/Berlin"}) == ([expected], [])


def test_xml_is_checked_whole(calculate):
    documents = {"<a><b/></a>": True, "<!DOCTYPE a [<!ENTITY e '<b>x</b>'>]><a>&e;</a>": True, "<p:a/>": True,
                 "<a>" + "<b>é</b>" * 20_000 + "</a>": True, "<a><b></a>": False, "<a>": False, "<a/><a/>": False,
                 "<a>&e;</a>": False, "text": False, None: False}
    results, _ = calculate("CHECK_XML_WELL_FORMED", ["String"], [[document] for document in documents])
    assert results == list(documents.values())


def test_files_are_read_whole_and_may_be_missing(calculate, tmp_path):
    content = b"<a>" + "<b>é</b>".encode() * 30_000 + b"</a>"
    (tmp_path / "a.xml").write_bytes(content)
    names = [[tmp_path / "a.xml"], [tmp_path / "missing"], [None]]
    assert calculate("MD5", ["String"], names) == ([hashlib.md5(content).hexdigest(), None, None], [])
    assert calculate("ADLER32", ["String"], names) == ([zlib.adler32(content), 0, 0], [])
    assert calculate("CHECK_XML_FILE_WELL_FORMED", ["String"], names) == ([True, False, False], [])
    results, errors = calculate("GET_FILE_ENCODING", ["String"], names, failIfNoFile=True)
    assert results == ["UTF-8", None] and "missing" in errors[0]


@pytest.mark.parametrize("wrong, message", [
    (calculation("ADD", "n"), "field B is not given"),
    (calculation("ADD", ["n", "m"]), "'m'"),
    (calculation("SQUARE", "d"), "field 'd' is Date, and this calculation needs a number"),
    (calculation("CONSTANT", ["1.5"], "Integer"), "it has a fraction"),
    (calculation("GEOMETRY_FROMXY", "n"), "GEOMETRY_FROMXY"),
])
def test_mistakes_are_refused_before_any_row(run_steps, wrong, message):
    done = run_steps([grid("rows", {"n": "Integer", "d": DAY}, []), step("calc", "Calculator", calculation=wrong)],
                     expect=None)
    assert done.returncode != 0 and message in done.stdout + done.stderr


def test_kettle_3_files_have_fixed_masks(run_steps):
    old = {"field_name": "half", "calc_type": "CONSTANT", "field_a": "0.25", "value_type": "Number"}
    done = run_steps([grid("rows", {"a": "Integer"}, [[1]]), step("calc", "Calculator", calculation=old),
                      step("text", "SelectValues", fields={"meta": {"name": "half", "type": "String"}})])
    assert done.rows["text"] == [[1, "0.2"]]
