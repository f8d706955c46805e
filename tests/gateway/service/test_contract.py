"""The wire form, on the demo. The files in uap/ are a published exchange with a Yonyou iUAP service."""
from pathlib import Path
from xml.etree import ElementTree

import pytest
import requests

from support.gateway import demo_gateway
from support.meta_service import Service, envelope, fault, query, rows_of, text_of, where

RECORDED = Path(__file__).parent / "uap"
EMPLOYEES = "SmartModel^1001ZZ1000000000GZVW"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with demo_gateway(tmp_path_factory.mktemp("demo")) as gateway:
        yield gateway


def post(gateway, body, charset="utf-8"):
    reply = requests.post(gateway.url, body.encode(charset) if isinstance(body, str) else body,
                          headers={"Content-Type": f"text/xml; charset={charset}"})
    return reply.status_code, ElementTree.fromstring(reply.content)


def test_load_fields_answers_as_iuap_does(demo):
    _, reply = post(demo, (RECORDED / "loadFields-request.xml").read_bytes())
    recorded = ElementTree.parse(RECORDED / "loadFields-reply.xml").getroot()
    fields = reply.find(".//{*}loadFieldsResponse")
    assert all([each.tag for each in field] == [each.tag for each in fields[0]] for field in fields)
    del fields[1:]
    reply.find(".//{*}langCode").text = "simpchn"

    def outline(root):
        return [(each.tag, len(each), each.attrib, (each.text or "").strip()) for each in root.iter()]
    assert outline(reply) == outline(recorded)


def test_zeep_calls_every_operation(demo):
    service = Service(demo)
    called = set()

    def call(operation, *arguments):
        called.add(operation)
        return getattr(service, operation)(*arguments)

    assert [(each.name, each.isDefault, each.writable) for each in call("listDataSources")] == [("design", True, True)]
    assert [each.metaId for each in call("listModels")] == [EMPLOYEES, "SmartModel^sales"]
    assert "Table^BONUSES" in [each.metaId for each in call("listTables")]
    salary = call("loadFields", EMPLOYEES)[4]
    assert (salary.metaCode, salary.dataType, salary.precision, salary.scale) == ("SALARY", 3, 10, 2)
    assert [each.metaId for each in call("loadMeasures", EMPLOYEES)] == ["measure^HEADCOUNT", "measure^PAYROLL"]
    assert [(each.metaCode, each.dataType, text_of(each.defaultValue)) for each in call("loadParameters", "sales")] == [
        ("FROM_DATE", 91, "2023-01-01"), ("REGION", 12, None)]

    wanted = query(EMPLOYEES, "FIRST_NAME SALARY", where("SALARY", "GT", "8000"), sort="-SALARY")
    explained = call("getAEMetaExecSql", wanted)
    assert [text_of(each.value) for each in explained.bound] == ["8000"] and "8000" not in explained.sql
    assert explained.database.type == "SQLITE"
    result = call("openQuery", wanted, 2)
    assert rows_of(result.page) == [["Ana", "9200.00"], ["伟", "8750.50"]]
    last = call("fetchPage", result.queryId, 1)
    assert (rows_of(last), last.firstRow, last.totalRows, last.totalPages) == ([["Ingrid", "8300.00"]], 2, 3, 2)
    call("closeQuery", result.queryId)

    call("abortWrite", call("beginWrite", "Table^BONUSES", "REPLACE"))
    write_id = call("beginWrite", "Table^BONUSES", "INSERT")
    call("writeBatch", write_id, 0, [{"c": ["1", "Ana Silva", "12.5", "2024-12-20"]}])
    assert call("checkWrite", write_id, 1).written == 1
    assert call("commitWrite", write_id, 1).written == 1
    assert service.rows("bonuses") == [["1", "Ana Silva", "12.50", "2024-12-20"]]
    assert called == {name for name, _ in service.client.service}


@pytest.mark.parametrize("prefix", ["u:", ""])
@pytest.mark.parametrize("charset", ["utf-8", "gbk"])
def test_urc_picks_the_language_and_is_echoed(demo, prefix, charset):
    given = {"langCode": "simpchn", "corpCode": "总部 & <1>", "datasource": "design", "userCode": "ana"}
    children = "".join(f"<{prefix}{name}><![CDATA[{value}]]></{prefix}{name}>" for name, value in given.items())
    header = f'<other xmlns="urn:x"><a/></other><u:Urc xmlns:u="http://ws.uap.nc/lang">{children}</u:Urc>'
    _, reply = post(demo, envelope(f"<m:loadFields><string>{EMPLOYEES}</string></m:loadFields>", header), charset)
    assert {each.tag.removeprefix("{http://ws.uap.nc/lang}"): each.text for each in reply.find(".//{*}Urc")} == given
    assert [each.text for each in reply.findall(".//{*}metaDisplayName")][:2] == ["FIRST_NAME", "姓"]


def test_mistyped_names_get_the_nearest(demo):
    with fault("NOT_FOUND", "data source 'desing'", "'design'"):
        Service(demo, datasource="desing").listModels()
    service = Service(demo)
    with fault("NOT_FOUND", "'employes'", "'employees'"):
        service.loadFields("employes")
    with fault("NOT_FOUND", "'SALRY'", "'SALARY'"):
        service.rows("employees", "SALRY")
    with fault("NOT_FOUND", "'FROM_DAT'", "'FROM_DATE'"):
        service.rows("sales", FROM_DAT="2024-01-01")


def open_query(content):
    return envelope(f"<m:openQuery><m:query><m:id>employees</m:id>{content}</m:query></m:openQuery>")


@pytest.mark.parametrize("body, cause", [
    ('<!DOCTYPE x [<!ENTITY a "b">]>' + envelope("<m:listModels/>"), "DOCTYPE"),
    (open_query("<m:filter><m:operator>AND</m:operator>" * 300 + "</m:filter>" * 300), "nest more than 256"),
    (open_query("<m:column/>" * 100_001), "more than 100000 elements"),
    (envelope("<m:writeBatch>" + "<r/>" * 2_000_001 + "</m:writeBatch>"), "more than 2000000 elements"),
    (envelope("<m:listModels/>")[:-5], "malformed XML"),
    ("", "malformed XML"),
    (envelope("<m:loadFields><m:string>").encode() + b"\xff", "not valid utf-8"),
    ("<a/>", "SOAP 1.1 Envelope"),
    (envelope('<listModels xmlns="urn:other"/>'), "namespace"),
    (envelope("<m:loadField/>"), "'loadFields'"),
    (envelope("<m:fetchPage><m:queryId>1</m:queryId></m:fetchPage>"), "does not follow the WSDL"),
    (open_query("<m:filters/>"), "'m:filters'"),
    (open_query("<m:limit>many</m:limit>"), "limit"),
    (open_query("<m:limit>-1</m:limit>"), "negative"),
    (open_query("<m:filter><m:operator>EQUALS</m:operator></m:filter>"), "operator"),
    (open_query("<m:filter><m:operator>7</m:operator></m:filter>"), "operator"),
    (open_query("<m:filter><m:operator>EQ</m:operator></m:filter>"), "takes a field"),
], ids=lambda value: value[-30:])
def test_a_bad_request_gets_a_fault_that_names_the_cause(demo, body, cause):
    status, reply = post(demo, body)
    assert status == 500 and cause in reply.findtext(".//faultstring")


def test_the_demo_leaves_nothing_behind(tmp_path):
    with demo_gateway(tmp_path) as gateway:
        assert gateway.url.startswith("http://127.0.0.1:") and list(gateway.scratch.iterdir())
    assert not list(gateway.scratch.iterdir())
