"""Each database behind the service: what is written comes back the same, through the service and directly."""
import json

import pytest

from support.gateway import gateway_on, source_for
from support.ktr import grid, numbers, step, text_output

COLUMNS = {"sqlite": ("datetime", "timestamptz"), "postgresql": ("timestamp", "timestamptz"),
           "mysql": ("datetime(6)", "datetime(6)"), "mariadb": ("datetime(6)", "datetime(6)")}
FIELDS = {"id": "Integer", "word": "String", "price": "BigNumber", "day": ("Date", "yyyy-MM-dd"),
          "clock": ("Date", "HH:mm:ss"), "plain": ("Timestamp", "yyyy-MM-dd HH:mm:ss.SSSSSS"),
          "zoned": ("Timestamp", "yyyy-MM-dd HH:mm:ss"), "paid": "Boolean"}
ROWS = [["1", " 中<\r\n\x7f ", "123456789.10", "2024-02-29", "23:59:58", "2024-07-01 00:30:00.123456",
         "2024-07-01 00:30:00", "Y"], ["2", *[None] * 7]]


def test_round_trip(database, run_steps, lather, tmp_path):
    kind, zone = database.kettle_type.lower(), {"TZ": "Asia/Shanghai"}
    plain, zoned = COLUMNS[kind]
    database.sql(f"create table things (id integer primary key, word varchar(10), price decimal(12, 2), day date, "
                 f"clock time(0), plain {plain}, zoned {zoned}, paid boolean);")
    with gateway_on(tmp_path, source=source_for(database)) as gateway:
        service = dict(url=gateway.url, id="things")
        written = run_steps([grid("in", FIELDS, ROWS), step("out", "MetadataOutput", **service)], env=zone).rows["in"]
        query = service | dict(sort="id", where="plain < '2024-07-01 01:00:00' and clock > '12:00:00' or id = 2")
        read = run_steps([step("served", "MetadataInput", **query),
                          step("by SQL", "MetadataInput", connection="db", **query),
                          step("by name", "MetadataInput", connection="db", table="things", **query)],
                         hops=[], connection=database.connection(), env=zone).rows
        lookup = step("find", "MetadataQuery", select="id", where="zoned = :zoned and plain = :plain", **service)
        found = run_steps([grid("in", FIELDS, ROWS), lookup], env=zone).rows["find"]
        printed = lather("query", gateway.url, "things", "--where", "id = 1", "--format", "jsonl", env=zone).stdout
    assert read == dict.fromkeys(["served", "by SQL", "by name"], written)
    assert found == [written[0] + written[0][:1]]
    shown = json.loads(printed)
    assert (shown["day"], shown["clock"], shown["plain"]) == ("2024-02-29", "23:59:58", "2024-07-01T00:30:00.123456")


def test_a_single_precision_column_takes_only_what_it_keeps(database, run_steps, tmp_path):
    single = database.kettle_type != "SQLITE"
    database.sql("create table things (n float4);")
    values = ["0.1", "16777216", "16777217", "0.123456789", "1" + "0" * 39]
    with gateway_on(tmp_path, source=source_for(database)) as gateway:
        done = run_steps([grid("in", {"n": "Number"}, [[value] for value in values]),
                          step("out", "MetadataOutput", url=gateway.url, id="things"), step("bad", "Dummy")],
                         errors=[("out", "bad")])
    assert ["would lose digits" in row[2] for row in done.rows["bad"]] == [True] * 3 * single
    assert database.lines("select count(*) from things") == ["2" if single else "5"]


def test_a_table_with_no_transactions_gets_each_row_once(mysql, run_steps, tmp_path):
    mysql.sql("create table things (n integer) engine = MyISAM;")
    with gateway_on(tmp_path, source=source_for(mysql)) as gateway:
        run_steps([numbers("in", [1, 2]), step("out", "MetadataOutput", url=gateway.url, id="things"),
                   step("bad", "Dummy")], errors=[("out", "bad")])
    assert mysql.lines("select n from things") == ["1", "2"]


@pytest.mark.parametrize("zone", ["UTC", "America/Sao_Paulo"])
def test_a_date_keeps_its_day_between_a_mask_and_a_database(database, run_steps, tmp_path, zone):
    days = ["0001-01-01", "1500-03-01", "1582-10-10", "2018-11-04", "9999-12-31"]
    skipped = ["1582-10-10", "2018-11-04"]  # by Java's calendar, and at midnight by Sao Paulo's clocks
    database.sql("create table things (day date);")
    source = grid("in", {"day": ("Date", "yyyy-MM-dd")}, [[day] for day in days if day not in skipped])
    database.sql("insert into things values ('{}'), ('{}');".format(*skipped))
    with gateway_on(tmp_path, source=source_for(database)) as gateway:
        service = dict(url=gateway.url, id="things")
        run_steps([source, step("out", "MetadataOutput", **service)], env={"TZ": zone})
        run_steps([step("in", "MetadataInput", sort="day", **service), text_output("out", "days", extention="csv")],
                  env={"TZ": zone})
    assert database.lines("select day from things order by day") == days
    assert (tmp_path / "days.csv").read_text().splitlines() == [day.replace("-", "/") + " 00:00:00.000" for day in days]


def test_an_early_time_with_a_zone_keeps_its_day(postgres, run_steps, lather, tmp_path):
    times = ["0001-01-01T00:00:00Z", "1500-03-01T10:00:00Z", "1582-10-10T10:00:00Z"]
    postgres.sql("create table things (at timestamptz);")
    with gateway_on(tmp_path, source=source_for(postgres)) as gateway:
        run_steps([grid("in", {"at": "String"}, [[time] for time in times * 100]),
                   step("out", "MetadataOutput", url=gateway.url, id="things")], env={"TZ": "Asia/Shanghai"})
        for time in times:
            found = lather("query", gateway.url, "things", "--where", f"at = '{time}'", "--format", "csv").stdout
            assert found.split() == ["at"] + [time] * 100
            assert postgres.lines(f"select count(*) from things where at = '{time}'") == ["100"]


def test_a_time_with_a_zone_is_the_same_however_it_is_read(postgres, run_steps, lather, tmp_path):
    postgres.sql("create table things (at timetz(0)); insert into things values ('08:00:00+00');")
    zone = {"TZ": "Asia/Shanghai"}
    with gateway_on(tmp_path, source=source_for(postgres)) as gateway:
        service = dict(url=gateway.url, id="things")
        read = run_steps([step("served", "MetadataInput", **service),
                          step("direct", "MetadataInput", connection="db", **service),
                          step("find", "MetadataQuery", where="at = :at", **service)],
                         hops=[("served", "find")], connection=postgres.connection(), env=zone).rows
        assert lather("query", gateway.url, "things", "--format", "csv", env=zone).stdout == "at\n08:00:00Z\n"
    assert read.pop("find") == [read["served"][0] * 2]
    assert read == dict.fromkeys(["served", "direct"], [["1970-01-01T08:00:00.000Z"]])
