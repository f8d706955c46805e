from types import SimpleNamespace

import pytest

from support.gateway import Gateway, source_for, write_config
from support.meta_service import Service, fault, group, query, text_of, where

TABLES = """
CREATE TABLE staff (id INTEGER PRIMARY KEY, login VARCHAR(9), region VARCHAR(9), pay INTEGER);
INSERT INTO staff VALUES (1, 'boss', 'east', 10), (2, 'self', 'west', 20), (3, 'x', 'north', 30), (4, 'y', NULL, 40);"""
MODEL = """
table: staff
fields: [id, login, region, pay]
measures:
  - {name: heads, aggregate: count}
  - {name: well_paid, aggregate: count, where: "${pay} > 15"}
  - {name: share, aggregate: ratio, numerator: well_paid, denominator: heads}
rules:
  - {users: boss}
  - {roles: manager, rows: {region: [$user.region, west]}}
  - {users: [self], rows: {login: $user}, hide: [pay]}
"""
YEARLY = """
table: staff
fields: [id, {name: wage, column: pay}, {name: yearly, sql: "12 * ${pay}", type: integer}]
rules: [{users: boss}, {users: "*", hide: wage}]"""
USERS = {"boss": [], "east": ["--role", "manager", "--attribute", "region=east"], "self": [], "other": []}


@pytest.fixture
def users(tmp_path, lather, database):
    database.sql(TABLES)
    config = write_config(tmp_path, models={"people": MODEL, "yearly": YEARLY}, source=source_for(database),
                          anonymous=None)
    for name, extra in USERS.items():
        lather("user", "add", name, "--config", config, "--read", "*", "--write", "main", *extra,
               env={"LATHER_PASSWORD": "secret"})
    with Gateway(tmp_path, "--config", config) as gateway:
        yield SimpleNamespace(**{name: Service(gateway, (name, "secret")) for name in USERS})


def test_rules_bind_reads(users):
    everything = group("OR", where("id", "GT", 0), where("id", "IS_NULL"))
    assert [user.column("people", "id", everything, sort="id") for user in (users.boss, users.east, users.self)] == [
        ["1", "2", "3", "4"], ["1", "2"], ["2"]]
    assert users.east.rows("people", "heads well_paid") == [["2", "1"]]
    assert [text_of(each.value) for each in users.east.getAEMetaExecSql(query("people")).bound] == ["east", "west"]

    assert users.self.names("loadFields", "people") == ["id", "login", "region"]
    assert users.self.names("loadMeasures", "people") == ["heads"]
    assert users.self.names("loadFields", "yearly") == ["id"]
    assert "pay" not in users.self.getAEMetaExecSql(query("people")).sql
    for hidden in [query("people", "pay"), query("people", "id", where("pay", "GT", 1)), query("people", sort="pay"),
                   query("people", "share"), query("Table^staff")]:
        with fault("NOT_FOUND"):
            users.self.openQuery(hidden)

    assert (users.boss.names("listTables"), users.east.names("listTables")) == (["staff"], [])
    assert users.other.names("listModels") == ["yearly"]
    with fault("NOT_FOUND"):
        users.other.rows("people")


def test_rules_bind_writes(users):
    rows = [[1, "west"], [2, "north"], [3, "east"], [4, "east"], [5, "east"], [6, None]]
    result = users.east.write("people", rows, "UPSERT", "id region", skipBadRows=True)
    assert [bad.row for bad in result.badRow] == [1, 2, 3, 5]
    assert users.boss.column("people", "region", sort="id") == ["west", "west", "north", None, "east"]
    users.east.write("people", [[7, "east"]], "REPLACE", "id region")
    assert users.boss.column("people", "id", sort="id") == ["3", "4", "7"]

    with fault("FORBIDDEN", "limited by 'region'"):
        users.east.beginWrite("people", "UPSERT", ["id", "pay"])
    with fault("FORBIDDEN", "hidden"):
        users.self.beginWrite("people", "REPLACE")
    with fault("NOT_FOUND", "'pay'"):
        users.self.beginWrite("people", "UPSERT", ["id", "login", "pay"])
    with fault("NOT_FOUND"):
        users.east.beginWrite("Table^staff", "REPLACE")


def test_a_refused_upsert_shows_no_hidden_value(users, database):
    database.sql("DROP TABLE staff; CREATE TABLE staff (id INTEGER PRIMARY KEY, login VARCHAR(9), region VARCHAR(9),"
                 "pay INTEGER, UNIQUE (region, pay), CHECK (region <> 'none'));"
                 "INSERT INTO staff VALUES (1, 'boss', 'east', 98765), (2, 'self', 'west', 98765)")
    rows = [[2, "self", "east"], [2, "self", "none"]]
    result = users.self.write("people", rows, "UPSERT", "id login region", skipBadRows=True)
    reasons = [str(bad) for bad in result.badRow]
    assert len(reasons) == 2 and not any("98765" in reason for reason in reasons)
    assert "constraint" in reasons[1].lower()
