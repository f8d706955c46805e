import datetime
import os
import re
import socket
import uuid
import zoneinfo

import pytest

from support.ktr import grid, step


def generator(limit, name="rows", **more):
    return step(name, "RowGenerator", limit=limit, **more)


def typed(types):
    return {"field": [{"name": f"f{index}", "type": type} for index, type in enumerate(types)]}


def failure(done):
    assert done.returncode != 0
    return done.stdout + done.stderr


def test_grid_items_may_be_missing_blank_or_marked_null(run_steps):
    rows = grid("rows", {"a": "Integer", "b": "String", "c": "None"}, [["  ", "n/a ", "x"], [1]])
    rows["fields"]["field"][1]["field_null_if"] = "N/A"
    assert run_steps([rows]).rows["rows"] == [[None, None, "x"], [1, None, None]]


def test_a_bad_grid_item_names_its_row_and_field(run_steps):
    message = failure(run_steps([grid("rows", {"amount": "Integer"}, [[1], ["two"]])], expect=None))
    assert "row 2" in message and "amount" in message and "'two'" in message


@pytest.mark.parametrize("limit", ["", "-1", "many", "${UNSET}"])
def test_a_generator_needs_a_count(run_steps, limit):
    assert "limit" in failure(run_steps([generator(limit)], expect=None))


def test_a_never_ending_generator_gives_each_row_the_time_of_the_last(run_steps):
    endless = generator("", never_ending=True, interval_in_ms=5, row_time_field="now", last_time_field="before",
                        fields={"field": {"name": "n", "type": "Integer", "nullif": 7}})
    stop = step("stop", "Abort", row_threshold=2, abort_option="SAFE_STOP")
    first, second, third = run_steps([endless, stop]).rows["rows"][:3]
    assert first[1:] == [None, 7] and second[1] == first[0] and third[1] == second[0] and first[0] < second[0]


def test_constants_are_read_by_their_own_rules(run_steps):
    fields = [{"name": "a", "type": "Integer", "format": "$0", "nullif": "+12"},
              {"name": "b", "type": "BigNumber", "decimal": ",", "group": ".", "nullif": "1.500"},
              {"name": "c", "type": "Date", "nullif": "1/2/03 4:05 PM"},
              {"name": "d", "type": "Date", "format": "yyyyMMdd", "nullif": "20240229"},
              {"name": "e", "type": "Date", "nullif": "20240301"}]
    done = run_steps([generator(1), step("add", "Constant", fields={"field": fields})])
    assert done.rows["add"] == [
        [12, "1.500", "2003-01-02T16:05:00.000Z", "2024-02-29T00:00:00.000Z", "2024-03-01T00:00:00.000Z"]]


def test_a_constant_needs_a_type(run_steps):
    steps = [generator(1), step("add", "Constant", fields={"field": {"name": "a", "nullif": "1"}})]
    assert "field 'a' has no type" in failure(run_steps(steps, expect=None))


def test_variables_are_converted_only_when_a_row_needs_them(run_steps):
    get = step("get", "GetVariable", fields={"field": {"name": "n", "variable": "${N}", "type": "Integer"}})
    assert run_steps([get], "--var", "N=4").rows["get"] == [[4]]
    assert run_steps([generator(0), get]).rows["get"] == []
    assert "'${N}'" in failure(run_steps([get], expect=None))


def sequence(name="count", **options):
    return step(name, "Sequence", valuename="n", use_counter=True, **options)


def test_copies_share_a_counter(run_steps):
    done = run_steps([generator(100), sequence(copies=3)], "--batch-size", 7)
    assert sorted(done.rows["count"]) == [[n] for n in range(1, 101)]


@pytest.mark.parametrize("start, increment, limit, expected", [
    (3, -2, 0, [3, 1, 3]), (5, 1, 2, [5, 6, 7]), (2**63 - 2, 1, 2**63 - 1, [2**63 - 2, 2**63 - 1, 2**63 - 2])])
def test_a_counter_starts_again_past_its_limit(run_steps, start, increment, limit, expected):
    done = run_steps([generator(3), sequence(start_at=start, increment_by=increment, max_value=limit)])
    assert done.rows["count"] == [[n] for n in expected]


def test_a_counter_has_one_definition_and_never_wraps(run_steps):
    steps = [generator(3), sequence(), sequence("again", start_at=2)]
    assert "counter 'n'" in failure(run_steps(steps, expect=None))
    assert "64 bits" in failure(run_steps([generator(3), sequence(start_at=2**63 - 1)], expect=None))


def test_random_values_have_their_forms_and_differ(run_steps):
    kinds = ["number", "integer", "string", "uuid", "uuid4", "machmacmd5", "machmacsha1"]
    rows = run_steps([generator(300), step("random", "RandomValue", copies=2,
                                           fields=typed(f"random {kind}" for kind in kinds))]).rows["random"]
    for number, integer, text, timed, drawn, md5, sha1 in rows:
        assert 0 <= number < 1 and -2**31 <= integer < 2**31
        assert re.fullmatch("[0-9a-v]{1,13} [0-9a-f]{32} [0-9a-f]{40}", f"{text} {md5} {sha1}")
        assert (uuid.UUID(timed).version, uuid.UUID(drawn).version) == (1, 4)
    assert all(len(set(column)) >= 299 for column in zip(*rows))


def test_periods_surround_the_present(run_steps):
    zone = zoneinfo.ZoneInfo("Asia/Kolkata")
    starts = {"day": lambda day: True, "week": lambda day: day.isoweekday() == 7, "month": lambda day: day.day == 1,
              "quarter": lambda day: day.day == 1 and day.month % 3 == 1,
              "year": lambda day: (day.day, day.month) == (1, 1)}
    names = {unit: [f"{which} {unit}" for which in ("last", "this", "next")] for unit in starts}
    names["day"] = ["yesterday", "today", "tomorrow"]
    codes = ["system date (variable)", "this week open end", "this week start us",
             *(f"{name} {edge}" for unit in names for name in names[unit] for edge in ("start", "end"))]
    row = run_steps([step("info", "SystemInfo", fields=typed(codes))], env={"TZ": zone.key}).rows["info"][0]
    facts = {code: datetime.datetime.fromisoformat(text).astimezone(zone) for code, text in zip(codes, row)}
    today = facts["system date (variable)"].replace(hour=0, minute=0, second=0, microsecond=0)
    days = [today + datetime.timedelta(days=distance) for distance in range(-800, 800)]
    for unit, is_start in starts.items():
        edges = [day for day in days if is_start(day) and day <= today][-2:]
        edges += [day for day in days if is_start(day) and day > today][:2]
        for name, start, following in zip(names[unit], edges, edges[1:]):
            assert facts[f"{name} start"] == start
            assert facts[f"{name} end"] == following - datetime.timedelta(milliseconds=1)
    assert facts["this week open end"] == facts["this week end"] - datetime.timedelta(days=1)
    assert facts["this week start us"] == facts["this week start"]


def test_facts_of_the_run_and_the_machine(run_steps, tmp_path):
    facts = {"transformation file name": str(tmp_path / "test.ktr"), "User modified": "etl",
             "Date modified": "2020-05-06T07:08:09.010Z", "command line argument 1": "first",
             "command line argument 2": None, "Hostname real": socket.gethostname(), "kettle version": "9.2",
             "available processors": len(os.sched_getaffinity(0)), "previous result result": False,
             "total physical memory size": os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")}
    info = step("info", "SystemInfo", fields=typed([*facts, "IP address", "jvm available memory", "jvm max memory"]))
    done = run_steps([generator(2), info], "first",
                     info={"modified_user": "etl", "modified_date": "2020/05/06 07:08:09.010"})
    for *known, address, available, most in done.rows["info"]:
        assert known == list(facts.values())
        assert len(socket.inet_aton(address)) == 4 and 0 < available <= most
    assert len(done.rows["info"]) == 2


@pytest.mark.parametrize("time, meant", [("23:59:59", "23:59:59"), ("00:00:00", "00:00:00"), ("12:30:00", "00:30:00")])
def test_a_constant_takes_any_hour_for_hh(run_steps, time, meant):
    field = {"name": "end", "type": "Date", "format": "yyyy-MM-dd hh:mm:ss", "nullif": f"2199-12-31 {time}"}
    done = run_steps([step("one", "RowGenerator", limit=1), step("add", "Constant", fields={"field": field})])
    assert done.rows["add"] == [[f"2199-12-31T{meant}.000Z"]]


def test_an_empty_text_constant_needs_no_type(run_steps):
    field = {"name": "blank", "set_empty_string": True}
    done = run_steps([step("one", "RowGenerator", limit=1), step("add", "Constant", fields={"field": field})])
    assert done.steps["add"]["fields"][0]["type"] == "String"


def test_a_grid_field_of_type_varchar_is_a_string(run_steps):
    assert run_steps([grid("in", {"s": "varchar"}, [["007"]])]).rows["in"] == [["007"]]
