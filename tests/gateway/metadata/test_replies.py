"""The client against a service that the test plays: every type, and every way in which paging can go wrong."""
import json
import os
import subprocess
from pathlib import Path

import pytest

from support.ktr import step
from support.loopback import Reply, in_turn, serving
from support.metadata_messages import fault, field, operation_of, page, paged_service, response
from support.program import LATHER

ID = field("ID", 4, tag="field")

# Kettle's type, a cell, that cell in JSON, and the java.sql.Types codes.
TYPES = [
    ("Boolean", "true", "true", [-7, 16]),
    ("Integer", "-9223372036854775808", "-9223372036854775808", [-6, 5, 4, -5]),
    ("Number", "0.1", "0.1", [6, 7, 8]),
    ("BigNumber", "12345678901234567890123456789012345678901.50", "12345678901234567890123456789012345678901.50",
     [2, 3]),
    ("String", " a&lt;中&#13; ", '" a<中\\r "',
     [1, 12, -1, -15, -9, -16, 2005, 2011, 0, 1111, 2000, 2001, 2002, 2003, 2006, 70, -8, 2009, 2012]),
    ("Date", "2024-02-29", '"2024-02-29"', [91]),
    ("Date", "10:20:30", '"10:20:30"', [92]),
    ("Date", "10:20:30+02:00", '"08:20:30Z"', [2013]),
    ("Timestamp", "2024-03-31T02:30:00.123456789", '"2024-03-31T02:30:00.123456789"', [93]),
    ("Timestamp", "2024-01-31T10:20:30+08:00", '"2024-01-31T02:20:30Z"', [2014]),
    ("Binary", "AP8=", '"AP8="', [-2, -3, -4, 2004]),
]
COLUMNS = [(code, kind, cell, shown) for kind, cell, shown, codes in TYPES for code in codes]


def test_every_sql_type(lather, run_steps):
    fields = "".join(field(f"c{code}", code, index=index, tag="field") for index, (code, *_) in enumerate(COLUMNS))
    with serving(paged_service(fields, [page(0, 0, [[cell for _, _, cell, _ in COLUMNS]], 1, 1)])) as server:
        printed = lather("query", server.url, "T", "--format", "jsonl", env={"TZ": "Europe/Berlin"}).stdout
        captured = run_steps([step("in", "MetadataInput", url=server.url, id="T")]).steps["in"]
    assert len(COLUMNS) == 39
    assert printed == "{" + ",".join(f'"c{code}":{shown}' for code, _, _, shown in COLUMNS) + "}\n"
    assert [each["type"] for each in captured["fields"]] == [kind for _, kind, _, _ in COLUMNS]


def test_an_unknown_type_is_refused(lather):
    with serving(in_turn(response("loadFields", field("ODD", 1234)))) as server:
        assert "field 'ODD': 1234 is no type code" in lather("fields", server.url, "T", expect=1).stderr


def test_fields_from_a_server_that_offers_only_load_fields(lather):
    fields = field("PAY", 3, 10, 2, index=1) + field("ID", 4, index=0, nullable=False, key=True)
    with serving(in_turn(response("loadFields", fields), fault("unknown operation"))) as server:
        assert lather("fields", server.url, "T", "--format", "csv").stdout.splitlines()[1:] == [
            "field,ID,The ID,Integer,INTEGER,,,false,true,", "field,PAY,The PAY,BigNumber,DECIMAL,10,2,true,false,"]


def test_iuaps_own_reply(lather):
    recorded = (Path(__file__).parents[1] / "service/uap/loadFields-reply.xml").read_bytes()
    with serving(in_turn(Reply(recorded), fault("unknown operation"))) as server:
        assert lather("fields", server.url, "T", "--format", "csv").stdout.splitlines()[1:] == [
            "field,FIRST_NAME,FIRST_NAME,String,VARCHAR,20,0,false,false,"]


def test_short_and_empty_pages_in_the_middle(lather):
    pages = [page(0, 0, [[1], [2]]), page(1, 2, []), page(2, 2, [[3]]), page(3, 3, [[4], [5]], 4, 5)]
    with serving(paged_service(ID, pages)) as server:
        assert lather("query", server.url, "T", "--format", "csv").stdout.split() == ["ID", *"12345"]
    assert "closeQuery" in map(operation_of, server.requests)


def test_a_reader_that_has_seen_enough_ends_the_query_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with serving(paged_service(ID, [page(0, 0, [[1]], 1, 1)])) as server, open(writer) as output:
        done = subprocess.run([LATHER, "query", server.url, "T"], stdout=output, stderr=subprocess.PIPE, timeout=60)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("pages, cause", [
    ([page(0, 0, [[1]]), page(1, 1, [[2]], 2, 3)], "declared 3 rows, but sent 2"),
    ([page(0, 0, [[1], [2]], 2, 1)], "declared 1 rows, but sent 2"),
    ([page(0, 0, [[1]], 2, 2), page(1, 1, [[2], [3]], 2, 3)], "declared 2 rows, and later 3"),
    ([page(0, 0, [[1], [2]]), page(1, 1, [[2], [3]], 2, 4)], "starts after 1 rows, but the earlier pages held 2"),
    ([page(0, 0, [[1]])], "sent page 0 for page 1"),
    ([page(0, 0, [[1]]), page(1, 1, [["x"]], 2, 2)], "bad value in row 2, field 'ID'"),
    ([page(0, 0, [[1, 2]], 1, 1)], "2 cells for 1 columns")])
def test_rows_that_do_not_add_up_fail_the_run_and_leave_no_file(run_steps, tmp_path, pages, cause):
    with serving(paged_service(ID, pages)) as server:
        done = run_steps([step("in", "MetadataInput", url=server.url, id="T"),
                          step("out", "TextFileOutput", file={"name": "out", "extention": "csv"})], expect=1)
    assert cause in done.stderr
    assert {each.name for each in tmp_path.iterdir()} <= {"test.ktr", "capture.json"}


def test_a_failed_page_and_a_busy_service_are_asked_again(lather):
    busy = fault("busy", '<b:BusinessException xmlns:b="http://pub.vo.nc/BusinessException">'
                         "<b:errorCodeString>BUSY</b:errorCodeString></b:BusinessException>")
    failures = {"openQuery": [busy], "fetchPage": [Reply("", 503), busy, None]}
    service = paged_service(ID, [page(0, 0, [[1]], 2, 2), page(1, 1, [[2]], 2, 2)])

    def respond(request):
        waiting = failures.get(operation_of(request))
        return waiting.pop() if waiting else service(request)

    with serving(respond) as server:
        done = lather("query", server.url, "T", "--format", "jsonl", "--retry-delay", 0)
    assert list(map(json.loads, done.stdout.split())) == [{"ID": 1}, {"ID": 2}]
    assert not any(failures.values())


def test_text_output_keeps_every_digit(run_steps, tmp_path):
    columns = [(4, 10, 0, "42"), (3, 30, 25, "0.1234567890123456789012345"), (3, 0, 0, "0.1234567890123456789012345"),
               (3, 10, 2, "12.50"), (8, 0, 0, "0.000000000001"), (8, 0, 0, "3")]
    fields = "".join(field(f"c{n}", *sizes, index=n, tag="field") for n, (*sizes, _) in enumerate(columns))
    with serving(paged_service(fields, [page(0, 0, [[cell for *_, cell in columns]], 1, 1)])) as server:
        run_steps([step("in", "MetadataInput", url=server.url, id="T"),
                   step("out", "TextFileOutput", separator=",", header=False,
                        file={"name": "out", "extention": "csv"})])
    assert (tmp_path / "out.csv").read_text().strip().split(",") == [cell for *_, cell in columns]


@pytest.mark.parametrize("format, printed", [
    ("table", 'NAME               N\n--------------  ----\n张三               7\n\\u001B[2J\\n"é,  1000\n'
              '                   0\nNULL            NULL\n(4 rows)\n'),
    ("csv", 'NAME,N\n张三,7\n"\x1b[2J\n""é,",1000\n"",0\n,\n'),
    ("jsonl",
     '{"NAME":"张三","N":7}\n{"NAME":"\\u001b[2J\\n\\"é,","N":1000}\n{"NAME":"","N":0}\n{"NAME":null,"N":null}\n')])
def test_formats(lather, format, printed):
    rows = page(0, 0, [["张三", 7], ["=G1sySgoiw6ks", 1000], ["", 0], ["null", "null"]], 1, 4)
    rows = rows.replace("<c>null", '<c form="null">').replace("<c>=", '<c form="base64">')
    with serving(paged_service(field("NAME", tag="field") + field("N", 4, index=1, tag="field"), [rows])) as server:
        assert lather("query", server.url, "T", "--format", format).stdout == printed
