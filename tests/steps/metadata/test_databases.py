"""Each database behind the service: what is written comes back the same, through the service and directly."""
import json

from support.gateway import gateway_on
from support.ktr import grid, step

COLUMNS = {"sqlite": ("datetime", "timestamptz"), "postgresql": ("timestamp", "timestamptz"),
           "mysql": ("datetime(6)", "datetime(6)"), "mariadb": ("datetime(6)", "datetime(6)")}
FIELDS = {"id": "Integer", "word": "String", "price": "BigNumber", "day": ("Date", "yyyy-MM-dd"),
          "clock": ("Date", "HH:mm:ss"), "plain": ("Timestamp", "yyyy-MM-dd HH:mm:ss.SSSSSS"),
          "zoned": ("Timestamp", "yyyy-MM-dd HH:mm:ss"), "paid": "Boolean"}
ROWS = [["1", " 中<\r\n\x7f ", "123456789.10", "2024-02-29", "23:59:58", "2024-07-01 00:30:00.123456",
         "2024-07-01 00:30:00", "Y"], ["2", *[None] * 7]]


def test_round_trip(database, run_steps, lather, tmp_path):
    settings, kind, zone = database.variables(), database.kettle_type.lower(), {"TZ": "Asia/Shanghai"}
    plain, zoned = COLUMNS[kind]
    database.sql(f"create table things (id integer primary key, word varchar(10), price decimal(12, 2), day date, "
                 f"clock time(0), plain {plain}, zoned {zoned}, paid boolean);")
    source = {"type": kind} | {name: settings[f"DB_{variable}"] for name, variable in [
        ("host", "HOST"), ("port", "PORT"), ("database", "NAME"), ("user", "USER"), ("password", "PASSWORD")]
        if f"DB_{variable}" in settings}
    with gateway_on(tmp_path, source=source) as gateway:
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
