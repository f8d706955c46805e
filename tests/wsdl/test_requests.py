"""Envelopes from arguments. Literal bodies are validated against their own schema by libxml2."""
import pytest
from lxml import etree

from support.soap import ENCODING, XSD, XSI, Request, complex_type, element, elements, envelope

TYPES = (
    '<xs:simpleType name="Size"><xs:restriction base="xs:string"><xs:enumeration value="small"/>'
    '<xs:enumeration value="large"/></xs:restriction></xs:simpleType>'
    '<xs:group name="Stamp"><xs:sequence>' + elements("day? date", "at? dateTime") + '</xs:sequence></xs:group>'
    + complex_type("Line", elements("sku"), attributes='<xs:attribute name="unit" type="xs:string"/>'
                   '<xs:attribute name="version" use="required" fixed="2"/>')
    + complex_type("Gift", elements("note"), base="t:Line")
    + complex_type("Ids", elements("int* int"))
    + element("Auth", elements("key")))
INPUT = (elements("name?", "count? int", "price? decimal", "on? boolean", "size? t:Size", "line* t:Line", "ids? t:Ids")
         + '<xs:group ref="t:Stamp"/><xs:choice minOccurs="0">' + elements("left", "right") + "</xs:choice>"
         + element("gone", nillable="true") + element("plain?", form="unqualified")
         + element("extra?", '<xs:any processContents="lax" maxOccurs="unbounded"/>'))


@pytest.fixture
def build(service, call):
    service.offer({"put": (INPUT, "")}, TYPES, header="Auth")
    schema = etree.fromstring(service.documents["/service?wsdl"]).find(f".//{{{XSD}}}schema")
    schema = etree.XMLSchema(etree.fromstring(etree.tostring(schema)))

    def run(*arguments, **options):
        done = call("put", "--dry-run", *(f"--arg={each}" for each in arguments), **options)
        if done.returncode:
            return done.stderr
        schema.assertValid(etree.fromstring(etree.tostring(etree.fromstring(done.stdout.encode())[-1][0])))
        assert not service.requests
        return Request(done.stdout)
    return run


def test_arguments_take_the_schemas_order_and_spelling(build):
    request = build("plain=p", "at=2024-01-31 10:00:00", "right=r", "on=Y", "price=1e2", "count=+7.0", "day=2024-01-31",
                    "name= <a> & ]]>\r\n", env={"TZ": "Asia/Shanghai"})
    assert [each.text for each in request.body] == [
        " <a> & ]]>\r\n", "7", "100", "true", "2024-01-31", "2024-01-31T10:00:00+08:00", "r", None, "p"]


def test_lists_attributes_and_subtypes(build):
    request = build("line[1].sku=b", "line[0].sku=a", "line[0].@unit=\"kg\"\t", "line[1].@xsi:type=Gift",
                    "line[1].note=hi", "ids=1", "ids=2")
    assert request.all("sku") == ["a", "b"] and request.all("int") == ["1", "2"]
    assert request.body[0].attrib == {"unit": '"kg"\t', "version": "2"}


def test_open_content_and_raw_xml(build):
    request = build("extra.{urn:x.y}a.b=1", "extra.#xml=<c>2</c>")
    assert [each.tag for each in request.body[-1].iter()][1:] == ["{urn:x.y}a", "{urn:x.y}b", "c"]


def test_declared_and_undeclared_headers(build):
    request = build("header:{http://ws.uap.nc/lang}Urc.{}datasource=design", "Auth.key=k")
    assert [each.tag for each in request.root[0].iter()][1:] == [
        "{urn:t}Auth", "{urn:t}key", "{http://ws.uap.nc/lang}Urc", "datasource"]


@pytest.mark.parametrize("arguments, message", [
    (["nme=a"], "did you mean 'name'"), (["line.note=a"], "@xsi:type"), (["count=1.5"], "count: '1.5'"),
    (["size=smal"], "did you mean 'small'"), (["name=a", "name=b"], "takes one value"), (["day=31.1.2024"], "day: "),
    (["line=a"], "structure"), (["name=\x01"], "U+0001"), (["a..b=1"], "not a path"), (["extra.a b=1"], "no argument"),
    (["extra.#xml=</extra><x>"], "malformed"), (["line.@xsi:type=Ids"], "not a type"),
])
def test_bad_arguments_are_named(build, arguments, message):
    assert message in build(*arguments, expect=1)


def test_missing_arguments_are_pointed_out(service, call):
    service.offer({"put": (elements("id int") + element("in", elements("deep")), "")})
    assert "not given: id, in.deep" in call("put", "--dry-run").stderr


def test_encoded_requests_carry_types(service, call):
    types = ('<xs:complexType name="Ids"><xs:complexContent><xs:restriction base="enc:Array"><xs:attribute '
             'ref="enc:arrayType" xmlns:w="http://schemas.xmlsoap.org/wsdl/" w:arrayType="xs:int[]"/></xs:restriction>'
             '</xs:complexContent></xs:complexType>')
    parts = '<part name="ids" type="t:Ids"/><part name="rest" type="xs:string"/>'
    service.offer({"put": (parts, "")}, types, style="rpc", use="encoded")
    ids, rest = Request(call("put", "--dry-run", "-a", "ids=1", "-a", "ids=2").stdout).body
    assert (ids.tag, ids.get(f"{{{ENCODING}}}arrayType")) == ("ids", "xsd:int[2]")
    assert [(item.get(f"{{{XSI}}}type"), item.text) for item in ids] == [("xsd:int", "1"), ("xsd:int", "2")]
    assert rest.get(f"{{{XSI}}}nil") == "true"


def test_secrets_are_masked(service, call):
    service.offer({"put": (elements("pin int"), "")})
    assert "4711" not in call("put", "--dry-run", "--secret-arg", "pin=PIN", env={"PIN": "4711"}).stdout
    call("put", "--secret-arg", "pin=PIN", env={"PIN": "4711"})
    assert service.requests[0]["pin"] == "4711"


def test_arguments_fill_a_given_envelope(service, call, tmp_path):
    body = '<t:get k="1"><a><v>?</v></a><b><v>old&#13;</v></b></t:get>'
    (tmp_path / "e.xml").write_text(envelope(body, "<t:H>h</t:H>"))
    call(None, "--envelope", "e.xml", "--action", "urn:go", "-a", "a.v=<&>", "-a", "get.@k=2")
    request = service.requests[0]
    assert (request.all("v"), request.body.get("k"), request["H"]) == (["<&>", "old\r"], "2", "h")
    assert request.headers["SOAPAction"] == '"urn:go"'
    assert "2 places for 'v'" in call(None, "--envelope", "e.xml", "-a", "v=1", expect=1).stderr


@pytest.mark.parametrize("typed, sent", [("2024-01-31T10:00", "2024-01-31T10:00:00Z"),
                                         ("2024-01-31T10:00:00+0800", "2024-01-31T02:00:00Z"),
                                         ("2024-01-31T10:00:00-08:00", "2024-01-31T10:00:00-08:00"),
                                         ("2024-01-31T10:00:00", "2024-01-31T10:00:00")])
def test_times_are_spelled_as_xml_schema_wants(build, typed, sent):
    assert build("at=" + typed, "day=2024-01-31")["at"] == sent
