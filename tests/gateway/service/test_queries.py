import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import requests

from support.gateway import gateway_on
from support.meta_service import Service, envelope, eventually, fault, group, query, rows_of, where

COUNTED = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})"
NUMBERS = f"CREATE TABLE numbers (n INTEGER PRIMARY KEY); {COUNTED.format(5000)} INSERT INTO numbers SELECT i FROM n;"
ITEMS = """
CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT, price DECIMAL(8, 2), seen TIMESTAMP, day DATE);
INSERT INTO items VALUES
  (1, 'soap', 2.5, '2024-01-31T10:00:00', '2024-01-31'),
  (2, '50% off', 10, '2024-01-31 10:00:00.000001', 1706745600000),
  (3, 'a_b', 9.99, '2024-01-31 11:00+02:00', '2024-02-02 00:00:00'), (4, NULL, NULL, NULL, NULL),
  (5, 'x'' OR ''1''=''1', 0, '2024-02-01', '2024-02-03');
CREATE TABLE wrong (n INTEGER); INSERT INTO wrong SELECT n FROM numbers; INSERT INTO wrong VALUES ('many');"""
# It gives 2,000 rows at once, and then works on without giving another.
ENDLESS = {"sql": f"{COUNTED.format(10 ** 15)} SELECT i FROM n WHERE i <= 2000 OR i = 1e15 LIMIT 9999",
           "fields": [{"name": "i", "type": "bigint"}]}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with gateway_on(tmp_path_factory.mktemp("queries"), NUMBERS + ITEMS) as gateway:
        yield Service(gateway)


@pytest.mark.parametrize("condition, ids", [
    (where("price", "EQ", "2.50"), "1"), (where("price", "NE", "2.5"), "235"), (where("price", "LT", "9.99"), "15"),
    (where("price", "LE", "9.99"), "135"), (where("price", "GT", "9.99"), "2"), (where("price", "GE", "9.99"), "23"),
    (where("price", "BETWEEN", "2.5", "9.99"), "13"), (where("price", "BETWEEN", "2.5", "9.99", negated=True), "25"),
    (where("id", "IN", 1, 4, 9), "14"), (where("id", "IN"), ""), (where("id", "IN", negated=True), "12345"),
    (where("name", "IS_NULL"), "4"), (where("name", "IS_NULL", negated=True), "1235"), (where("name", "EQ", None), ""),
    (where("name", "LIKE", "_o%"), "1"), (where("name", "LIKE", r"%\%%"), "2"), (where("name", "LIKE", None), ""),
    (where("name", "STARTS_WITH", "a_"), "3"), (where("name", "STARTS_WITH", "_"), ""),
    (where("name", "ENDS_WITH", "p"), "1"), (where("name", "CONTAINS", "%"), "2"),
    (where("name", "CONTAINS", "o", negated=True), "3"),
    (group("OR", where("id", "EQ", 1), group("AND", where("id", "GT", 2), where("price", "GT", 1))), "13"),
    (group("OR", where("id", "EQ", 1), where("id", "EQ", 2), negated=True), "345"),
    (where("seen", "EQ", "2024-01-31T10:00:00"), "1"), (where("seen", "GT", "2024-01-31T10:00:00"), "25"),
    (where("seen", "LT", "2024-01-31T10:00:00"), "3"), (where("seen", "EQ", "2024-02-01"), "5"),
    (where("day", "BETWEEN", "2024-02-01", "2024-02-02"), "23"), (where("seen", "EQ", None), ""),
    (where("name", "EQ", "x' OR '1'='1"), "5"), (where("name", "EQ", "'; DROP TABLE items; --"), ""),
])
def test_filters(service, condition, ids):
    assert service.column("items", "id", condition, sort="id") == list(ids)


@pytest.mark.parametrize("condition, cause", [
    (where("id", "EQ", "1 OR 1=1"), "not a whole number"), (where("day", "EQ", "01/02/2024"), "2024-01-31"),
    (where("id", "BETWEEN", 1), "takes 2 values"), (where("id", "LIKE", "1%"), "only text")])
def test_bad_filters(service, condition, cause):
    with fault("BAD_REQUEST", f"filter on '{condition['field']}'", cause):
        service.rows("items", "id", condition)


def test_names_never_become_sql(service):
    for hostile in [query("items", "id,(SELECT(1))"), query("items", sort="id;DELETE"), query("items --"),
                    query("items", "id", where("1=1 OR id", "EQ", 1)), query("sqlite_master")]:
        with fault("NOT_FOUND"):
            service.openQuery(hostile)


def test_sort_and_limit(service):
    assert service.column("items", "ID", sort="seen") == list("43125")
    assert service.column("items", "id", sort="-price", limit=2) == list("23")
    assert service.rows("items", limit=0) == []


@pytest.mark.parametrize("rows, pages", [(0, 1), (9, 1), (10, 1), (11, 2), (30, 3)])
def test_the_last_page_declares_the_totals(service, rows, pages):
    result = service.openQuery(query("numbers", limit=rows), 10)
    assert (result.queryId is None) == (pages == 1)
    last = service.fetchPage(result.queryId, pages - 1) if result.queryId else result.page
    assert (last.totalPages, last.totalRows, last.firstRow + len(rows_of(last))) == (pages, rows, rows)


def test_a_value_of_the_wrong_type_fails_the_query(service):
    with fault("DATABASE", "'many'"):
        service.rows("wrong")


def test_pages_come_from_one_result_while_the_table_changes(tmp_path):
    with gateway_on(tmp_path, "PRAGMA journal_mode = WAL;" + NUMBERS) as gateway:
        service = Service(gateway)
        query_id = service.openQuery(query("numbers", sort="n"), 250).queryId

        def fetch(page):
            with closing(sqlite3.connect(tmp_path / "main.db", timeout=60)) as database, database:
                database.execute("DELETE FROM numbers WHERE n % 20 = ?", [page])
                database.execute("INSERT OR IGNORE INTO numbers VALUES (?)", [-1 - page])
            return rows_of(service.fetchPage(query_id, page))
        with ThreadPoolExecutor(4) as pool:
            pages = list(pool.map(fetch, reversed(range(22))))
        assert [int(n) for page in reversed(pages) for n, in page] == list(range(1, 5001))
        assert fetch(19) == pages[2]


def test_pages_are_served_while_the_query_runs_and_closing_stops_it(tmp_path):
    with gateway_on(tmp_path, NUMBERS, {"endless": ENDLESS}, {"connections": 1}) as gateway:
        service = Service(gateway)
        result = service.openQuery(query("endless"), 100)
        page = service.fetchPage(result.queryId, 3)
        assert (rows_of(page)[0], page.totalRows) == (["301"], None)
        for _ in range(2):
            service.closeQuery(result.queryId)
        with fault("EXPIRED"):
            service.fetchPage(result.queryId, 0)

        # A caller who hangs up frees the one connection too.
        with pytest.raises(requests.Timeout):
            requests.post(gateway.url, timeout=0.5, data=envelope(
                "<m:openQuery><query><id>endless</id></query><pageSize>5000</pageSize></m:openQuery>"))
        assert service.column("numbers", limit=1) == ["1"]
        service.openQuery(query("endless"), 100)  # nor does one that still runs hold up the server's end


def test_open_queries_are_limited_and_expire(tmp_path):
    with gateway_on(tmp_path, NUMBERS, limits={"open_queries": 1, "idle_seconds": 2}) as gateway:
        service = Service(gateway)

        def spools():
            files = f"/proc/{gateway.process.pid}/fd"
            return [name for name in os.listdir(files) if str(gateway.scratch) in os.path.realpath(f"{files}/{name}")]
        query_id = service.openQuery(query("numbers"), 10).queryId
        with fault("BUSY", "limits.open_queries"):
            service.openQuery(query("numbers"), 10)
        assert spools() and not list(gateway.scratch.iterdir())
        time.sleep(2)
        eventually(lambda: not spools())
        with fault("EXPIRED", "2 idle seconds"):
            service.fetchPage(query_id, 0)
        assert service.openQuery(query("numbers"), 10).queryId


def test_disk_use_is_limited_and_huge_rows_make_short_pages(tmp_path):
    wide = {"sql": "SELECT hex(zeroblob(250000)) AS text FROM numbers"}
    with gateway_on(tmp_path, NUMBERS, {"wide": wide}, limits={"disk_megabytes": 12}) as gateway:
        service = Service(gateway)
        with fault("LIMIT", "12 MB"):
            service.rows("wide", limit=100)
        result = service.openQuery(query("wide", limit=20))
        assert 0 < len(rows_of(result.page)) < 20
        assert service.fetchPage(result.queryId, 99).totalRows == 20
