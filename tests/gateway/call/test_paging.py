"""Paging, totals and overlap, against a service that misbehaves."""
import itertools
import random
import threading

import pytest

from support.loopback import Reply
from support.soap import STALL, element, elements, envelope, fault, tags

OUTPUT = elements("totalRecords? int", "pages? int", "next?", "done? boolean") + element("row*", elements("id int"))
INPUT = elements("offset? int", "limit? int", "page? int", "cursor?", "filter?")
BY_OFFSET = ["--page-offset", "offset", "--page-limit", "limit", "--page-size", "10"]
BY_NUMBER = ["--page-number", "page", "--page-limit", "limit", "--page-size", "10"]
BY_CURSOR = ["--page-cursor", "cursor", "--page-next", "next"]


def page(ids, **values):
    return tags(**values, row=[{"id": each} for each in ids])


def window(request, count, most=10):
    first = int(request["offset"])
    return range(first, min(first + most, count))


@pytest.fixture
def fetch(service, call):
    service.offer({"rows": (INPUT, OUTPUT), "more": (elements("cursor", "page? int"), OUTPUT)})

    def run(answer, *arguments, **options):
        service.answer = answer
        done = call("rows", *arguments, **options)
        done.ids = [row["id"] for row in done.rows]
        return done
    return run


@pytest.mark.parametrize("count", [0, 1, 10, 11, 57, 60])
@pytest.mark.parametrize("most", [10, 4])
@pytest.mark.parametrize("declared", [True, False])
def test_offsets_also_where_the_service_caps_its_pages(fetch, count, most, declared):
    total = {"totalRecords": count} if declared else {}
    assert fetch(lambda request: page(window(request, count, most), **total), *BY_OFFSET).ids == list(range(count))


def test_four_pages_are_in_flight_and_keep_their_order(fetch, service):
    together, last_answered = threading.Barrier(4, timeout=20), threading.Event()

    def answer(request):
        if request["offset"] != "0":
            together.wait()
            last_answered.set() if request["offset"] == "40" else last_answered.wait(20)
        return page(window(request, 50), totalRecords=50)
    assert fetch(answer, *BY_OFFSET).ids == list(range(50)) and len(service.requests) == 5


def test_a_slow_page_does_not_hold_up_the_calls_after_it(fetch):
    later_asked = threading.Event()

    def answer(request):
        if request["offset"] == "70":
            later_asked.set()
        if request["offset"] == "10" and not later_asked.wait(20):
            return fault("The calls after this one stopped")
        return page(window(request, 90))
    assert fetch(answer, *BY_OFFSET).ids == list(range(90))


def test_one_at_a_time_asks_for_nothing_ahead(fetch, service):
    fetch(lambda request: page(window(request, 20)), *BY_OFFSET, "--parallel", "1", "-a", "filter=f", "-a", "offset=99")
    assert [each.all("offset") + each.all("filter") for each in service.requests] == [
        ["0", "f"], ["10", "f"], ["20", "f"], ["30", "f"]]


@pytest.mark.parametrize("seed", range(8))
def test_rows_filtered_out_of_their_pages(fetch, seed):
    chance = random.Random(seed)
    kept = [n for n in range(90) if chance.random() < 0.7 and not 30 <= n < 50]
    assert fetch(lambda request: page([n for n in window(request, 90) if n in kept], totalRecords=len(kept)),
                 *BY_OFFSET, "--page-total", "totalRecords").ids == kept


PAGES = [range(0, 10), range(10, 13), [], range(13, 23), range(23, 25)]


@pytest.mark.parametrize("declared, arguments", [({"totalRecords": 25}, []), ({"pages": 5}, ["--page-count", "pages"])])
def test_short_and_empty_pages_in_the_middle(fetch, declared, arguments):
    def at(index):
        return page(PAGES[index] if index < len(PAGES) else [], **declared)
    assert fetch(lambda request: at(int(request["page"]) - 1), *BY_NUMBER, *arguments).ids == list(range(25))
    assert fetch(lambda request: at(int(request["offset"]) // 10), *BY_OFFSET, *arguments).ids == list(range(25))


@pytest.mark.parametrize("past_the_end", [fault("No such page"), Reply(status=404), page(range(10, 13)), ""])
def test_ways_to_say_that_a_page_is_past_the_end(fetch, past_the_end):
    pages = {"1": page(range(10)), "2": page(range(10, 13))}
    assert fetch(lambda request: pages.get(request["page"], past_the_end), *BY_NUMBER).ids == list(range(13))


def test_a_service_that_takes_only_whole_pages(fetch):
    pages = {"0": page(range(3)), "10": page(range(3, 13)), "20": page([13]), "30": ""}
    done = fetch(lambda request: pages.get(request["offset"], Reply(status=400)), *BY_OFFSET)
    assert done.ids == list(range(14)) and not done.stderr


def test_a_fault_in_the_middle_is_no_end(fetch):
    done = fetch(lambda request: fault("Down") if request["offset"] == "20" else page(window(request, 50)), *BY_OFFSET,
                 expect=1)
    assert "page 3" in done.stderr and "Down" in done.stderr and done.ids == list(range(20))
    capped = fetch(lambda request: page(range(4)) if request["offset"] == "0" else fault("Down"), *BY_OFFSET, expect=1)
    assert "Down" in capped.stderr


def test_a_total_is_checked(fetch):
    def answer(request):
        return page(window(request, 25), totalRecords=30)
    assert "declares 30 rows, but 25 came" in fetch(answer, *BY_OFFSET, expect=1).stderr
    assert "declares 30" in fetch(answer, *BY_OFFSET, "--allow-wrong-total").stderr
    assert not fetch(answer, *BY_OFFSET, "--page-total", "none").stderr
    assert "may need paging" in fetch(answer, "-a", "offset=0").stderr


@pytest.mark.parametrize("total", [lambda ids: len(ids), lambda ids: 35 - ids.start], ids=["in page", "remaining"])
def test_a_total_that_counts_something_else_ends_nothing(fetch, total):
    assert fetch(lambda request: page(window(request, 35), totalRecords=total(window(request, 35))),
                 *BY_OFFSET).ids == list(range(35))


@pytest.mark.parametrize("arguments", [BY_OFFSET, BY_NUMBER, BY_CURSOR])
def test_a_service_that_ignores_paging(fetch, arguments):
    done = fetch(page(range(10), next="same"), *arguments, expect=1)
    assert "repeats the page before" in done.stderr and done.ids == list(range(10))


def test_the_last_row_repeated(fetch):
    def answer(request, **values):
        first = max(int(request["offset"]) - 1, 0)
        return page(range(first, min(first + 10, 30)), **values)
    assert fetch(answer, *BY_OFFSET, "--page-key", "id").ids == list(range(30))
    assert fetch(lambda request: answer(request, totalRecords=30), *BY_OFFSET).ids == list(range(30))
    assert "name a key" in fetch(answer, *BY_OFFSET, expect=1).stderr
    assert fetch(answer, *BY_OFFSET, "--keep-repeats").ids.count(9) == 2


def test_equal_rows_are_no_overlap(fetch):
    assert fetch(lambda request: page(n % 3 for n in window(request, 25)), *BY_OFFSET).ids == [n % 3 for n in range(25)]


def test_a_key_shows_an_unstable_order(fetch):
    def answer(request):
        return page(0 if n == 55 else n for n in window(request, 60))
    assert "key '0' comes again" in fetch(answer, *BY_OFFSET, "--page-key", "id", expect=1).stderr


def test_a_cursor_that_another_operation_takes(fetch, service):
    pages = {None: page([1, 2], next="a&"), "a&": page([], next="b"), "b": page([3], next="c", done="true")}
    done = fetch(lambda request: pages[request["cursor"]], *BY_CURSOR, "--page-operation", "more",
                 "--page-done", "done", "-a", "filter=f")
    assert done.ids == [1, 2, 3]
    assert [(each.operation, each["filter"]) for each in service.requests] == [
        ("rows", "f"), ("more", None), ("more", None)]


def test_a_search_id_with_page_numbers(fetch, service):
    done = fetch(lambda request: page(PAGES[int(request["page"]) - 1], pages=5, next="id"), *BY_CURSOR, *BY_NUMBER,
                 "--page-operation", "more", "--page-count", "pages")
    assert done.ids == list(range(25)) and {each["cursor"] for each in service.requests[1:]} == {"id"}


def test_the_last_rows_value_as_the_cursor(fetch):
    def answer(request):
        first = int(request["cursor"] or 0)
        return page(range(first, min(first + 10, 25)))
    assert fetch(answer, "--page-cursor", "cursor", "--page-next", "row.id", "--page-key", "id").ids == list(range(25))


def test_broken_cursors(fetch):
    count = itertools.count()
    assert "earlier page" in fetch(lambda _: page([(n := next(count))], next=n % 2), *BY_CURSOR, expect=1).stderr
    assert "gives no cursor" in fetch(page([1], done="false"), *BY_CURSOR, "--page-done", "done", expect=1).stderr


def test_a_cursor_that_moves_on_the_server_is_not_retried(fetch):
    answers = iter([page([1], next="c"), page([2], next="c"), Reply(status=502), page([4])])
    assert fetch(lambda _: next(answers), *BY_CURSOR, expect=1).ids == [1, 2]
    answers = iter([page([1], next="c"), Reply(status=502), page([3], next="c"), page([4])])
    assert "a page may be missing" in fetch(lambda _: next(answers), *BY_CURSOR, expect=1).stderr


@pytest.mark.parametrize("trouble", [Reply(status=503, headers={"Retry-After": "0"}), STALL,
                                     Reply(envelope(page(range(99))), cut_at=500)], ids=["503", "stall", "cut"])
def test_pages_are_retried(fetch, trouble):
    troubles = {"10": trouble, "30": trouble}
    assert fetch(lambda request: troubles.pop(request["offset"], None) or page(window(request, 45)), *BY_OFFSET,
                 "--timeout", "0.5", "--retries", "20").ids == list(range(45))
    assert not troubles


def test_a_value_that_first_comes_on_a_later_page_is_not_lost(fetch):
    def answer(request):
        return page(window(request, 12)).replace("<id>11</id>", "<id>11</id><note>x</note>")
    assert "row 12, note: this value has no column" in fetch(answer, *BY_OFFSET, expect=1).stderr
    assert fetch(answer, *BY_OFFSET, "--column", "*", "--column", "note").rows[-1] == {"id": 11, "note": "x"}


@pytest.mark.parametrize("later, message", [('<id k="1" new="2">11</id>', "id.new: this value has no column"),
                                            ('<id k="1">11</id><id k="1">12</id>', "has several"),
                                            ('<tag k="1"/><tag k="2"/>', "has several")])
def test_nor_is_an_attribute_or_a_second_value(fetch, later, message):
    pages = {"1": '<row><id k="1">1</id><tag k="1"/></row>', "2": f"<row>{later}</row>"}
    assert message in fetch(lambda request: pages.get(request["page"], ""), *BY_NUMBER, expect=1).stderr


def test_an_envelope_is_paged_too(service, call, tmp_path):
    (tmp_path / "e.xml").write_text(envelope(tags(rows={"offset": "?", "limit": "?"})))
    service.answer = lambda request: page(window(request, 21), totalRecords=21)
    assert call(None, "--envelope", "e.xml", *BY_OFFSET).rows == [{"id": str(n)} for n in range(21)]


def test_a_large_page_and_the_total_after_it(fetch):
    def answer(request):
        return page(window(request, 20)).replace("<row>", "<row>" + " " * 1_800_000) + tags(totalRecords=21)
    done = fetch(answer, *BY_OFFSET, expect=1)
    assert done.ids == list(range(20)) and "declares 21" in done.stderr
