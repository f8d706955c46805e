import re

import pytest

from support.gateway import gateway_on
from support.ktr import step, text_output
from support.metadata_messages import fault, operation_of

CONNECTION = {"name": "db", "type": "SQLITE", "access": "Native", "database": "main.db"}


def column(done, index=0, name="in"):
    return [str(row[index]) for row in done.rows[name]]


def test_the_fields_come_from_the_service(shop, run_steps):
    fields = run_steps([step("in", "MetadataInput", url=shop.url, id="ITEMS",
                             select="name, PRICE")]).steps["in"]["fields"]
    assert [(each["name"], each["type"], each["length"]) for each in fields] == [
        ("NAME", "String", 5), ("PRICE", "BigNumber", 6)]
    assert fields[1]["precision"] == 2


def test_a_text_file_gets_no_padding_and_every_digit(run_steps, tmp_path):
    table = """create table T (A varchar(9), B decimal(6, 2), C decimal(4), D real, E time);
               insert into T values ('a ', 1.5, 7, 0.1, null), ('b', 1.125, 0.5, 1e-120, '10:20:30.123456');"""
    with gateway_on(tmp_path, table) as gateway:
        run_steps([step("in", "MetadataInput", url=gateway.url, id="T"), text_output("out", "t", extention="csv")])
    assert (tmp_path / "t.csv").read_text().splitlines() == [
        "a ,1.50,7,0.1,", f"b,1.125,0.5,0.{'0' * 119}1,10:20:30.123456000"]


def test_every_option_takes_variables(shop, run_steps):
    values = dict(URL=shop.url, ID="ITEMS", SELECT="ID", NAME="it's", SORT="ID:desc", LIMIT=2, PAGE=1)
    done = run_steps([step("in", "MetadataInput", url="${URL}", id="${ID}", select="${SELECT}", sort="${SORT}",
                           where="NAME = '${NAME}' or PRICE < 1", limit="${LIMIT}", page_size="${PAGE}")],
                     *[f"--var={name}={value}" for name, value in values.items()])
    assert column(done) == ["4", "3"]


def test_a_list_in_a_variable_may_quote_its_values(shop, run_steps):
    done = run_steps([step("in", "MetadataInput", url=shop.url, id="ITEMS", where="NAME in (${NAMES})", sort="ID")],
                     "--var=NAMES='it''s', 'a, nail, b', plank")
    assert column(done) == ["2", "4"]


def test_an_unset_variable_in_a_filter_is_refused(shop, run_steps):
    done = run_steps([step("in", "MetadataInput", url=shop.url, id="ITEMS", where="NAME = '${NOT_SET}'")], expect=1)
    assert "NOT_SET" in done.stderr


@pytest.mark.parametrize("page_size", [7, 500, 1000, 1001])
def test_pages_keep_their_order_though_replies_are_lost(lossy_relay, run_steps, page_size):
    done = run_steps([step("in", "MetadataInput", url=lossy_relay.url, id="NUMBERS", sort="N",
                           page_size=page_size, retry_delay=0)])
    assert column(done) == [str(n) for n in range(1, 1001)]


@pytest.mark.parametrize("restarts, cause", [(False, "failed after 3 attempts"), (True, "query")])
def test_a_service_that_stops_mid_query_leaves_the_old_file(shop, relay, run_steps, tmp_path, restarts, cause):
    def stop_at_page_five(request, forward):
        if b"page>5<" in request.body:
            shop.restart() if restarts else shop.kill()
        return forward(request)

    (tmp_path / "out").mkdir()
    (tmp_path / "out/numbers.csv").write_text("old")
    done = run_steps([
        step("in", "MetadataInput", url=relay(stop_at_page_five).url, id="NUMBERS", page_size=10, parallel=1, retries=2,
             retry_delay=0),
        step("out", "TextFileOutput", file={"name": "out/numbers", "extention": "csv"})], expect=1)
    assert "after 50 rows" in done.stderr and cause in done.stderr
    assert [(each.name, each.read_text()) for each in (tmp_path / "out").iterdir()] == [("numbers.csv", "old")]


def only_load_fields(request, forward):
    return forward(request) if operation_of(request) == "loadFields" else fault("no such operation")


@pytest.mark.parametrize("where", [
    "", "PRICE between 0.10 and 0.25", "not (SINCE < '2021-06-01' or KIND is null)", "NAME in ('it''s', '螺丝')",
    "NAME like '_la%' or NAME contains '%' or NAME ends with 'l'"])
def test_direct_reading_gives_the_same_rows(shop, relay, run_steps, where):
    query = dict(id="Table^ITEMS", select="SINCE, PRICE, NAME", where=where, sort="PRICE:desc", limit=3)
    full, bare = relay(), relay(only_load_fields)
    done = run_steps([step("served", "MetadataInput", url=shop.url, **query),
                      step("by SQL", "MetadataInput", url=full.url, connection="db", **query),
                      step("by id", "MetadataInput", url=bare.url, connection="db", **query),
                      step("by name", "MetadataInput", url=bare.url, connection="db", table="ITEMS", **query)],
                     hops=[], connection=CONNECTION, env={"TZ": "Asia/Shanghai"})
    assert done.rows["served"]
    for name in "by SQL", "by id", "by name":
        assert (done.steps[name]["fields"], done.rows[name]) == (done.steps["served"]["fields"], done.rows["served"])
    assert list(map(operation_of, full.requests)) == ["getAEMetaExecSql"]


def test_the_services_sql_cannot_change_the_database(shop, relay, run_steps):
    def change_the_sql(request, forward):
        reply = forward(request)
        reply.body = re.sub(rb"sql>SELECT[^<]*", b"sql>DELETE FROM ITEMS RETURNING ID", reply.body)
        return reply

    done = run_steps([step("in", "MetadataInput", url=relay(change_the_sql).url, id="ITEMS", select="ID",
                           connection="db")],
                     connection=CONNECTION, expect=1)
    assert "readonly" in done.stderr
    assert shop.rows("select count(*) from ITEMS") == [(4,)]
