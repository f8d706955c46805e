import subprocess
import time

import pytest

from support.gateway import gateway_on
from support.ktr import grid, step, transformation
from support.loopback import Reply, serving
from support.metadata_messages import operation_of
from support.program import LATHER

NAMES = "select ID, NAME from ITEMS order by ID"
BEFORE = [(1, "nail"), (2, "plank"), (3, "螺丝"), (4, "it's")]


def items(*rows):
    return grid("in", {"name": "String", "id": "Integer"}, [(name, id) for id, name in rows])


def output(server, **options):
    return step("out", "MetadataOutput", **dict(url=server.url, id="ITEMS", retry_delay=0) | options)


def wide_rows(count):
    """Enough for several batches."""
    return [step("text", "RowGenerator", limit=count, fields={"field": {"name": "BODY", "type": "String",
                                                                        "nullif": "x" * 1000}}),
            step("count", "Sequence", valuename="N", use_counter=True, start_at=1, increment_by=1, max_value=10**9)]


@pytest.mark.parametrize("mode, rows, after", [
    ("insert", [(5, "glue")], [*BEFORE, (5, "glue")]),
    ("upsert", [(5, "glue"), (1, "pin"), (5, "tape")], [(1, "pin"), *BEFORE[1:], (5, "tape")]),
    ("replace", [(2, "glue")], [(2, "glue")])])
def test_modes(shop, run_steps, mode, rows, after):
    done = run_steps([items(*rows), output(shop, mode=mode)])
    assert shop.rows(NAMES) == after
    assert len(done.rows["out"]) == len(rows)


def test_chosen_fields_and_keys(shop, run_steps):
    run_steps([grid("in", {"what": "String", "other": "String", "price": "Number"}, [["nail", "-", "0.15"]]),
               output(shop, mode="upsert", keys="NAME", fields={"field": [{"name": "what", "column": "NAME"},
                                                                          {"name": "price"}]})])
    assert shop.rows("select NAME, KIND, PRICE from ITEMS where ID = 1") == [("nail", "metal", 0.15)]


def test_text_is_read_by_its_mask_or_as_iso(shop, run_steps):
    run_steps([grid("in", {"ID": "String", "NAME": "Integer", "PRICE": "String", "SINCE": "String"},
                    [["5", "77", "1.50", "2024-01-31"]]), output(shop)])
    run_steps([grid("in", {"ID": "Number", "NAME": "String", "SINCE": ("String", "dd.MM.yyyy")},
                    [["6", "a", "01.02.2024"]]),
               output(shop)])
    assert shop.rows("select ID, NAME, PRICE, SINCE from ITEMS where ID > 4") == [
        (5, "77", 1.5, "2024-01-31"), (6, "a", None, "2024-02-01")]


@pytest.mark.parametrize("name, kind, value, cause", [
    ("NAME", "String", "sandpaper", "has 9 characters, and the column holds 5"),
    ("NAME", "String", None, "null, which the column does not allow"),
    ("PRICE", "BigNumber", "0.125", "would lose digits"),
    ("PRICE", "Number", "10000", "too large"),
    ("PRICE", "String", "cheap", "'cheap'"),
    ("ID", "Number", "5.5", "5.5 would lose digits as INTEGER"),
    ("SINCE", ("Date", "yyyy-MM-dd HH"), "2024-01-31 10", "would lose its time of day"),
    ("SINCE", "Integer", "1", "cannot go into the DATE column"),
    ("PRIZE", "String", "1", "did you mean 'PRICE'")])
def test_values_are_checked_before_they_are_sent(shop, relay, run_steps, name, kind, value, cause):
    server = relay()
    source = grid("in", {"NAME": "String", name: kind}, [({"NAME": "glue", name: value}).values()])
    assert cause in run_steps([source, output(server)], expect=1).stderr
    assert not any(b"<r>" in request.body or b"commitWrite" in request.body for request in server.requests)


def test_a_row_that_the_database_refuses_undoes_the_whole_write(shop, run_steps):
    done = run_steps([items((5, "glue"), (5, "again")), output(shop, mode="replace")], expect=1)
    assert "nothing was written: row 2: UNIQUE" in done.stderr
    assert shop.rows(NAMES) == BEFORE


def test_a_later_steps_failure_writes_nothing(shop, relay, run_steps):
    server = relay()
    run_steps([items((5, "glue")), output(server), step("last", "SortRows", fields={"field": {"name": "id"}}),
               step("fail", "Abort")], expect=1)
    assert operation_of(server.requests[-1]) == "abortWrite"
    assert shop.rows(NAMES) == BEFORE


@pytest.mark.parametrize("batch_size", [1, 3, 1000])
def test_bad_rows_go_to_the_error_hop(shop, run_steps, batch_size):
    done = run_steps([items((5, "glue"), (1, "taken"), (6, "sandpaper"), (7, "tape"), (7, "again")), output(shop),
                      step("bad", "Dummy")], "--batch-size", batch_size, errors=[("out", "bad")])
    assert [row[0] for row in done.rows["bad"]] == ["sandpaper", "taken", "again"]
    assert [row[0] for row in done.rows["out"]] == ["glue", "tape"]
    assert shop.rows(NAMES) == [*BEFORE, (5, "glue"), (7, "tape")]


@pytest.mark.parametrize("failing", ["good", "bad"])
def test_with_an_error_hop_a_later_failure_still_writes_nothing(shop, run_steps, failing):
    ends = [step(name, "Abort" if name == failing else "Dummy") for name in ("good", "bad")]
    run_steps([items((5, "glue"), (5, "again")), output(shop, mode="replace"), *ends], expect=1,
              hops=[("in", "out"), ("out", "good"), ("out", "bad")], errors=[("out", "bad")])
    assert shop.rows(NAMES) == BEFORE


@pytest.mark.parametrize("options", [{}, {"commit_size": 2}])
def test_lost_replies_repeat_no_bad_row(shop, lossy_relay, run_steps, options):
    done = run_steps([items((5, "glue"), (1, "taken"), (2, "also"), (6, "tape"), (6, "again")),
                      output(lossy_relay, **options), step("bad", "Dummy")], errors=[("out", "bad")])
    assert [row[0] for row in done.rows["bad"]] == ["taken", "also", "again"]
    assert shop.rows(NAMES) == [*BEFORE, (5, "glue"), (6, "tape")]


def test_a_commit_size_keeps_what_was_committed_and_says_so(shop, run_steps):
    rows = [(n, "n") for n in (1, 2, 3, 4, 5, 5)]
    done = run_steps([items(*rows), output(shop, mode="replace", commit_size=2)], expect=1)
    assert "after committing 4 rows" in done.stderr and "row 6: UNIQUE" in done.stderr
    assert shop.rows(NAMES) == rows[:4]


def test_lost_replies_apply_nothing_twice(shop, lossy_relay, run_steps):
    run_steps([*wide_rows(3000), output(lossy_relay, id="WIDE")])
    operations = list(map(operation_of, lossy_relay.requests))
    assert operations.count("writeBatch") >= 6 and operations.count("commitWrite") == 2
    assert shop.rows("select N from WIDE order by rowid") == [(n,) for n in range(1, 3001)]


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("moment, cause", [(b"batch>2<", "step 'out'"), (b"commitWrite", "all of the rows or none")])
def test_a_service_that_stops_mid_write_stores_nothing(shop, relay, run_steps, moment, cause, restarts):
    def stop(request, forward):
        if moment in request.body:
            shop.restart() if restarts else shop.kill()
        return forward(request)

    done = run_steps([*wide_rows(3000), output(relay(stop), id="WIDE", retries=1, parallel=1)], expect=1)
    assert cause in done.stderr
    assert shop.rows("select count(*) from WIDE") == [(0,)]


def test_a_stop_mid_write_drops_what_was_staged(shop, relay, tmp_path):
    def stop_the_run(request, forward):
        if b"batch>2<" in request.body:
            process.terminate()
        return forward(request)

    server = relay(stop_the_run)
    (tmp_path / "write.ktr").write_text(transformation([*wide_rows(10**8), output(server, id="WIDE")]))
    process = subprocess.Popen([LATHER, "run", tmp_path / "write.ktr", "--level", "Nothing"])
    assert process.wait(60) != 0
    assert "commitWrite" not in map(operation_of, server.requests)
    assert shop.rows("select count(*) from WIDE") == [(0,)]


def test_a_slow_step_lets_neither_the_query_nor_the_write_expire(run_steps, tmp_path):
    tables = ("create table A (N integer); create table B (N integer); with recursive c(n) as "
              "(select 1 union all select n + 1 from c where n < 200) insert into A select n from c;")

    def pause(request):
        time.sleep(4 if request.path == "/?n=1" else 0)
        return Reply()

    with gateway_on(tmp_path, tables, limits={"idle_seconds": 2}) as gateway, serving(pause) as slow:
        service = dict(url=gateway.url, keep_alive=0.1)
        done = run_steps([step("in", "MetadataInput", id="A", page_size=1, **service),
                          step("wait", "HTTP", url=slow.url, lookup={"arg": {"name": "N", "parameter": "n"}}),
                          step("out", "MetadataOutput", id="B", **service)], "--batch-size", 1)
    assert len(done.rows["out"]) == 200
