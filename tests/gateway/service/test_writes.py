import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import requests

from support.gateway import gateway_on
from support.meta_service import Service, eventually, fault, where

TABLES = """
CREATE TABLE stock (id INTEGER PRIMARY KEY, name VARCHAR(5) NOT NULL, price DECIMAL(30, 2) CHECK (price >= 0));
INSERT INTO stock VALUES (1, 'soap', 2.5);
CREATE TABLE log (line TEXT);
CREATE TABLE kinds (i BIGINT, f DOUBLE, b BOOLEAN, d DATE, t TIME, s TIMESTAMP, x BLOB);"""
BEFORE = [["1", "soap", "2.50"]]


@pytest.fixture
def service(tmp_path):
    with gateway_on(tmp_path, TABLES, {"cheap": {"table": "stock", "where": "${price} < 5"}}) as gateway:
        yield Service(gateway)


def test_every_character_survives(service):
    texts = [None, "", " ", "  a  ", "\r", "a\r\nb\n", "\t", "<&>]]>&amp;\"'", "\0", "a\0b\x1b", "\ufffe", "\uffff",
             "\x7f\x85\u2028\ufeff\ufffd", "汉字😀", "".join(map(chr, range(1, 0x300))), "'); DROP TABLE log; --"]
    service.write("log", [[text] for text in texts])
    assert service.column("log") == texts
    for text in texts[1:]:
        assert service.column("log", "line", where("line", "EQ", text)) == [text]


def test_every_type_survives(service):
    rows = [["-9223372036854775808", "0.1", "true", "0001-01-01", "23:59:59", "2024-03-31T02:30:00.123456789", "AP8="],
            ["9223372036854775807", "-INF", "false", "9999-12-31", "00:00:00.500", "1969-12-31T23:59:59.999", ""],
            [None] * 7]
    service.write("kinds", rows)
    assert service.rows("kinds") == rows
    with fault("BAD_REQUEST", "would lose its time"):
        service.write("kinds", [["2024-01-31T10:00:00"]], columns="d")


@pytest.mark.parametrize("taken_meanwhile", [False, True])
def test_a_checked_write_stores_the_rows_that_passed_or_none(service, taken_meanwhile):
    write_id = service.beginWrite("stock", "INSERT", skipBadRows=True)
    service.send(write_id, 0, [[2, "too long", 1], [1, "taken", 1], [3, "new", 1]])
    for _ in range(2):
        checked = service.checkWrite(write_id, 1)
        assert (checked.written, [bad.row for bad in checked.badRow]) == (1, [0, 1])
    assert service.rows("stock") == BEFORE
    with fault("BAD_REQUEST", "no more batches"):
        service.send(write_id, 1, [[4, "late", 1]])
    service.write("stock", [[3 if taken_meanwhile else 9, "other", 1]], "REPLACE")
    if taken_meanwhile:
        with fault("BAD_REQUEST", "nothing was written", "row 2", "UNIQUE"):
            service.commitWrite(write_id, 1)
    else:
        assert service.commitWrite(write_id, 1) == checked
    assert service.column("stock", "name") == ["new", "other"][taken_meanwhile:]


def test_modes(service):
    service.write("stock", [["brush", 2]], columns="name ID")
    assert service.write("stock", [[2, 7], [1, 3], [2, 8]], "UPSERT", "id price").written == 3
    service.write("stock", [["soap", 4], ["towel", 5]], "UPSERT", "name price", key=["name"])
    assert service.rows("stock") == [["1", "soap", "4.00"], ["2", "brush", "8.00"], ["3", "towel", "5.00"]]
    service.write("stock", [[9, "new", None]], "REPLACE")
    assert service.rows("stock") == [["9", "new", None]]


def test_impossible_writes_are_refused_at_the_start(service):
    for arguments, cause in [(("stock", "INSERT", ["id"]), "'name' needs a value"), (("log", "UPSERT"), "key"),
                             (("stock", "INSERT", ["name", "NAME"]), "twice"), (("cheap", "REPLACE"), "'where'")]:
        with fault("BAD_REQUEST", cause):
            service.beginWrite(*arguments)


BAD_ROWS = [([3, "too long", 1], "name", "8 characters"), ([4, None, 1], "name", "null"),
            (["x", "a", 1], "id", "whole number"), ([5, "a", "1.005"], "price", "lose digits"),
            ([6, "a", "12345678901234567.89"], None, "12345678901234567.89"), ([7, "a", -1], None, "CHECK"),
            ([2, "again", 1], None, "UNIQUE")]


def test_one_bad_row_fails_the_whole_write(service):
    for row, _, cause in BAD_ROWS:
        write_id = service.beginWrite("stock", "REPLACE")
        service.send(write_id, 0, [[2, "good", 1]])
        with fault("BAD_REQUEST", "nothing was written: batch 1, row 1", cause):
            service.send(write_id, 1, [[8, "good", 1], row])
            service.commitWrite(write_id, 2)
        with fault("BAD_REQUEST", cause):
            service.commitWrite(write_id, 1)
        assert service.rows("stock") == BEFORE


def test_bad_rows_can_be_skipped_and_are_listed(service):
    rows = [[2, "good", 1]] + [row for row, _, _ in BAD_ROWS] + [[8, "good", 1]]
    result = service.write("stock", rows, skipBadRows=True)
    assert [(bad.row, bad.field) for bad in result.badRow] == [(n + 1, bad[1]) for n, bad in enumerate(BAD_ROWS)]
    assert all(cause in bad.message for bad, (_, _, cause) in zip(result.badRow, BAD_ROWS))
    assert result.written == 2 and service.column("stock", "id") == ["1", "2", "8"]


def test_batches_and_commits_that_are_sent_again_count_once(service):
    write_id = service.beginWrite("log", "INSERT")
    for number in [2, 0, 2]:
        service.send(write_id, number, [[number]])
    for count in [2, 3]:
        with fault("BAD_REQUEST", "2 are staged"):
            service.commitWrite(write_id, count)
    with fault("BAD_REQUEST", "2 cells for 1 columns"):
        service.send(write_id, 1, [[1, 1]])
    service.send(write_id, 1, [[1]])
    assert service.rows("log") == []
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: service.commitWrite(write_id, 3).written, range(4))) == [3] * 4
    assert service.column("log") == ["0", "1", "2"]


def test_an_aborted_write_is_gone(service):
    write_id = service.beginWrite("stock", "REPLACE")
    for _ in range(2):
        service.abortWrite(write_id)
    with fault("EXPIRED"):
        service.commitWrite(write_id, 0)
    assert service.rows("stock") == BEFORE


@pytest.mark.parametrize("ending", ["kill", "terminate", "abort"])
def test_a_commit_that_is_cut_short_leaves_nothing(tmp_path, ending):
    stall = """CREATE TRIGGER stall AFTER INSERT ON stock WHEN new.id = 3 BEGIN
                 INSERT INTO log VALUES (zeroblob(8000000)); SELECT count(*) FROM endless; END;
               CREATE VIEW endless AS
                 WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n;"""
    with gateway_on(tmp_path, TABLES + stall) as gateway, ThreadPoolExecutor(1) as pool:
        service = Service(gateway)
        write_id = service.beginWrite("stock", "REPLACE")
        service.send(write_id, 0, [[2, "a", 1], [3, "b", 1]])
        commit = pool.submit(service.commitWrite, write_id, 1)
        eventually(lambda: (tmp_path / "main.db").stat().st_size > 4_000_000)  # uncommitted pages have reached it
        endings = {"kill": gateway.kill, "terminate": gateway.process.terminate}
        endings.get(ending, lambda: service.abortWrite(write_id))()
        error = commit.exception(30)
        assert isinstance(error, requests.RequestException) or error.message in {"the server is stopping",
                                                                                 "it was closed meanwhile"}
    if ending == "kill":
        with gateway_on(tmp_path) as restarted:
            assert Service(restarted).rows("stock") == BEFORE
    with closing(sqlite3.connect(tmp_path / "main.db")) as database:
        assert database.execute("SELECT * FROM stock").fetchall() == [(1, "soap", 2.5)]
    assert not list(gateway.scratch.iterdir())
