"""Reading WSDLs, through `lather wsdl`."""
import json

import pytest

from support.soap import XSD, complex_type, element, elements, wsdl


@pytest.fixture
def show(lather, tmp_path):
    def run(text, *arguments, **options):
        (tmp_path / "a.wsdl").write_text(text)
        done = lather("wsdl", "a.wsdl", *arguments, "--format", "json", **options)
        done.operations = json.loads(done.stdout)["operations"] if done.stdout else None
        return done
    return run


def restricted(name, base, **facets):
    inside = "".join(f'<xs:{facet} value="{value}"/>' for facet, value in facets.items())
    return f'<xs:simpleType name="{name}"><xs:restriction base="{base}">{inside}</xs:restriction></xs:simpleType>'


def test_operations_are_listed(show, lather):
    listed = show(wsdl({"get": ("", ""), "put": ("", "")})).operations
    assert [(each["name"], each["style"], each["action"], each["ports"]) for each in listed] == [
        ("get", "document/literal", "urn:t/get", ["Port"]), ("put", "document/literal", "urn:t/put", ["Port"])]
    assert "document/literal" in lather("wsdl", "a.wsdl").stdout
    assert "did you mean 'get'" in lather("wsdl", "a.wsdl", "gett", expect=1).stderr
    assert "no SOAP port" in lather("wsdl", "a.wsdl", "--port", "x", expect=1).stderr


def test_facets_become_fields(show, lather):
    types = (restricted("Money", "xs:decimal", totalDigits=12) + restricted("Price", "t:Money", fractionDigits=2)
             + restricted("Code", "xs:string", maxLength=8) + restricted("Small", "xs:integer", totalDigits=4))
    output = element("row*", elements("price t:Price", "code? t:Code", "n t:Small") + element("on", "date", nillable=1))
    shown, = show(wsdl({"get": (elements("id int", "tag*"), output)}, types), "get").operations
    assert [(each["path"], each["type"], each["required"]) for each in shown["inputs"]] == [
        ("id", "int", True), ("tag[]", "string", False)]
    assert [list(column.values()) for column in shown["columns"]] == [
        ["price", "BigNumber", 12, 2, False], ["code", "String", 8, None, True], ["n", "Integer", 4, 0, False],
        ["on", "Date", None, None, True]]
    assert "a row for each row" in lather("wsdl", "a.wsdl", "get").stdout


def test_imports_are_relative_circular_and_built_in(show, tmp_path):
    (tmp_path / "in folder").mkdir()
    (tmp_path / "in folder/one.xsd").write_text(
        f'<xs:schema xmlns:xs="{XSD}" targetNamespace="urn:o"><xs:include schemaLocation="two.xsd"/></xs:schema>')
    (tmp_path / "in folder/two.xsd").write_text(
        f'<xs:schema xmlns:xs="{XSD}"><xs:include schemaLocation="../in%20folder/one.xsd"/>'
        + complex_type("Row", elements("id int"), attributes='<xs:attribute ref="xml:lang"/>') + "</xs:schema>")
    imports = ('<xs:import schemaLocation="in folder/one.xsd"/>'
               '<xs:import schemaLocation="http://www.w3.org/2001/xml.xsd"/>')
    text = wsdl({"get": ("", element("row*", "o:Row", **{"xmlns:o": "urn:o"}))}, imports)
    # Should the built-in schema ever be fetched, the request ends at a proxy that is not there.
    done = show(text, "get", "--proxy", "http://127.0.0.1:9", "--retries", "0")
    assert [column["name"] for column in done.operations[0]["columns"]] == ["id", "lang"] and not done.stderr


def test_an_undefined_type_is_open_content(show):
    done = show(wsdl({"get": ("", elements("v t:Lost"))}), "get")
    assert done.operations[0]["open"] and "{urn:t}Lost is not defined" in done.stderr


def test_types_that_all_refer_to_each_other_give_few_columns(show):
    members = elements("id", *(f"m{n}? t:T{n}" for n in range(40)))
    types = "".join(complex_type(f"T{n}", members) for n in range(40))
    shown, = show(wsdl({"get": (elements("in t:T0"), elements("row* t:T0"))}, types), "get").operations
    assert 40 < len(shown["columns"]) <= 1000 and 40 < len(shown["inputs"]) <= 500


def group(name, *references):
    inside = "".join(f'<xs:group ref="t:{each}"/>' for each in references)
    return f'<xs:group name="{name}"><xs:sequence>{inside}</xs:sequence></xs:group>'


@pytest.mark.parametrize("text, message", [
    ("<html/>", "not a WSDL"), ("<description/>", "WSDL 2.0"), ("", "malformed"), (wsdl({}), "no operation"),
    ("<!DOCTYPE a []>" + wsdl({}), "DOCTYPE"),
    (wsdl({}, '<xs:import schemaLocation="lost.xsd"/>'), "import 'lost.xsd'"),
    (wsdl({}, complex_type("A", "", base="t:A")), "derives from itself"),
    (wsdl({"get": ('<xs:group ref="t:g"/>', "")}, group("g", "g")), "circular"),
    (wsdl({"get": ('<xs:group ref="t:g0"/>', "")}, "".join(group(f"g{n}", *[f"g{n + 1}"] * 2) for n in range(50))
          + group("g50")), "members in all"),
], ids=lambda value: value[:20])
def test_a_broken_wsdl_is_refused(show, text, message):
    assert message in show(text, expect=1).stderr
