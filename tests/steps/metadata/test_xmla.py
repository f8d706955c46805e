"""Against Debian's Mondrian, and against replies in the shape that Analysis Services documents."""
import csv
import subprocess
from pathlib import Path

import pytest

from support.ktr import step
from support.loopback import Reply, in_turn, serving
from support.metadata_messages import XML, envelope

JARS = """mondrian olap4j eigenbase-xom eigenbase-properties eigenbase-resgen commons-dbcp commons-pool
    commons-collections3 commons-io commons-lang commons-math commons-vfs2 commons-logging log4j-1.2 cup_runtime
    xercesImpl h2 servlet-api jetty9-server jetty9-servlet jetty9-security jetty9-util jetty9-util-ajax jetty9-http
    jetty9-io""".split()


@pytest.fixture(scope="module")
def mondrian():
    class_path = ":".join(f"/usr/share/java/{jar}.jar" for jar in JARS)
    with subprocess.Popen(["java", "-XX:TieredStopAtLevel=1", "-cp", class_path, "Xmla.java"], text=True,
                          cwd=Path(__file__).parents[2] / "support/mondrian", stdout=subprocess.PIPE) as process:
        yield f"http://127.0.0.1:{process.stdout.readline().split()[1]}/xmla"
        process.kill()


def listed(lather, *arguments):
    return list(csv.reader(lather(*arguments, "--format", "csv").stdout.splitlines()))[1:]


def test_browse_and_fields(lather, mondrian):
    assert listed(lather, "browse", mondrian) == [["Shop", "cube", "Sales", "[Sales]", "Shop sales", "What was sold"]]
    assert [(kind, code, type) for kind, code, _, type in listed(lather, "fields", mondrian, "sales")] == [
        ("dimension", "[Place]", ""), ("level", "[Place].[Region]", "String"), ("level", "[Place].[City]", "String"),
        ("dimension", "[Time]", ""), ("level", "[Time].[Year]", "String"),
        ("measure", "[Measures].[Amount]", "Number"), ("measure", "[Measures].[Orders]", "Integer")]
    assert "did you mean 'Sales'" in lather("fields", mondrian, "Sale", expect=1).stderr
    assert "did you mean 'Shop'" in lather("browse", mondrian, "--catalog", "Shops", expect=1).stderr


def test_mdx_gives_typed_rows(run_steps, mondrian):
    query = "select {[Measures].[Amount], [Measures].[Orders]} on 0, [Place].[City].Members on 1 from Sales where ${Y}"
    done = run_steps([step("cube", "XmlaInput", url=mondrian, catalog="Shop", query=query)], "--var", "Y=[Time].[2024]")
    assert [(field["name"], field["type"]) for field in done.steps["cube"]["fields"]] == [
        ("Region", "String"), ("City", "String"), ("Amount", "Number"), ("Orders", "Integer")]
    assert [(city, float(amount)) for _, city, amount, _ in done.rows["cube"]] == [
        ("Oslo", 4.5), ("Troms & Co", 0.25), ("上海", 7)]


def test_empty_cells_and_tuples_on_the_columns(lather, mondrian):
    query = "select [Time].[Year].Members * {[Measures].[Amount]} on 0, [Place].[Region].Members on 1 from Sales"
    assert lather("query", mondrian, query, "--catalog", "Shop", "--format", "csv").stdout.splitlines() == [
        "Region,[Time].[2023].[Measures].[Amount],[Time].[2024].[Measures].[Amount]", "North,10.5,4.75", "华东,,7"]


def test_a_fault_under_status_200(lather, mondrian):
    done = lather("query", mondrian, "select {[Measures].[Nope]} on 0 from Sales", "--catalog", "Shop", expect=1)
    assert "[Measures].[Nope]' not found" in done.stderr


def rowset(content):
    return Reply(envelope(
        '<ExecuteResponse xmlns="urn:schemas-microsoft-com:xml-analysis"><return>'
        '<root xmlns="urn:schemas-microsoft-com:xml-analysis:rowset" xmlns:x="http://www.w3.org/2001/XMLSchema" '
        'xmlns:i="http://www.w3.org/2001/XMLSchema-instance"><x:schema><x:complexType name="row"><x:sequence>'
        f'<x:element name="C0"/></x:sequence></x:complexType></x:schema>{content}</root></return></ExecuteResponse>'),
        200, XML)


def test_mixed_numbers_keep_their_digits(lather):
    rows = '<row><C0 i:type="x:long">9007199254740993</C0></row><row><C0 i:type="x:double">1.5E-1</C0></row><row/>'
    with serving(in_turn(rowset(rows))) as server:
        done = lather("query", server.url, "select", "--xmla", "--format", "jsonl")
    assert done.stdout.split() == ['{"C0":9007199254740993}', '{"C0":0.15}', '{"C0":null}']


@pytest.mark.parametrize("content", [
    '<row/><Exception/><Messages><Error Description="out of luck"/></Messages>',
    "<row><C0><Error><Description>out of luck</Description></Error></C0></row>"])
def test_an_error_among_the_rows_fails_the_query(lather, content):
    with serving(in_turn(rowset(content))) as server:
        done = lather("query", server.url, "select", "--xmla", expect=1)
    assert "out of luck" in done.stderr and not done.stdout
