"""A SQLite column may hold any value. Filters, sorts and measures must see what a query shows."""
import sqlite3
from contextlib import closing

import pytest

from support.gateway import gateway_on
from support.meta_service import Service, group, query, text_of, where

TABLES = """
CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, paid BOOLEAN, at TIMESTAMP, clock TIME, mixed);
CREATE INDEX by_n ON t (n);
INSERT INTO t VALUES (1, 10, 1, '2024-01-01', '10:20:30.123456', 1), (2, 3, 'True', NULL, '10:20:30.123', 'x'),
                     (3, '', '', '', '', NULL), (4, NULL, 'f', '2023-01-01', NULL, 2);
CREATE VIEW v AS SELECT id, CASE id WHEN 1 THEN 100 ELSE id * 4.5 END AS total, 'n' || id AS label FROM t;"""
MODEL = """
table: t
measures:
  - {name: most, aggregate: max, field: n}
  - {name: mean, aggregate: average, field: n}
"""


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    with gateway_on(tmp_path_factory.mktemp("sqlite"), TABLES, {"measured": MODEL}) as running:
        yield running


@pytest.fixture(scope="module")
def service(gateway):
    return Service(gateway)


@pytest.mark.parametrize("table, test, passing, failing", [
    ("t", ("n", "IS_NULL"), "34", "12"), ("t", ("n", "GT", 5), "1", "2"), ("t", ("n", "LT", 5), "2", "1"),
    ("t", ("n", "NE", 3), "1", "2"), ("t", ("n", "IN", 3, 4), "2", "1"), ("t", ("paid", "EQ", "true"), "12", "4"),
    ("t", ("paid", "IS_NULL"), "3", "124"), ("t", ("at", "LT", "2023-06-01"), "4", "1"),
    ("t", ("clock", "EQ", "10:20:30.123456"), "1", "2"), ("t", ("mixed", "EQ", "x"), "2", "14"),
    ("v", ("total", "LT", 13.6), "23", "14"), ("v", ("label", "ENDS_WITH", "4"), "4", "123")])
def test_a_filter_and_its_negation(service, table, test, passing, failing):
    assert service.column(table, "id", where(*test), sort="id") == list(passing)
    assert service.column(table, "id", group("OR", where(*test), negated=True), sort="id") == list(failing)


def test_sorts_and_measures(service):
    assert service.column("t", "n", sort="n") == [None, None, "3", "10"]
    assert service.column("v", "total", sort="total") == ["9", "13.5", "18", "100"]
    assert service.rows("measured", "most mean") == [["10", "6.5"]]


@pytest.mark.parametrize("operator", ["EQ", "GT"])
def test_a_filter_on_a_number_uses_its_index(gateway, service, operator):
    explained = service.getAEMetaExecSql(query("t", "", where("n", operator, 5)))
    with closing(sqlite3.connect(gateway.folder / "main.db")) as database:
        plan = database.execute("EXPLAIN QUERY PLAN " + explained.sql, [text_of(explained.bound[0].value)]).fetchone()
    assert plan[-1].startswith("SEARCH")


def test_a_long_or(service):
    assert service.column("t", "id", group("OR", *(where("id", "EQ", n) for n in range(4, 1200)))) == ["4"]
