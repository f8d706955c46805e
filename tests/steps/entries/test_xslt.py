import pytest

from support.entries import entry, put
from support.loopback import Reply, serving

TRANSFORM = entry("XSLT", xmlfilename="in.xml", xslfilename="my sheets/main.xsl", outputfilename="out")


def sheet(template, top="", version="1.0"):
    return (f'<xsl:stylesheet version="{version}" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" '
            f'xmlns:exsl="http://exslt.org/common" extension-element-prefixes="exsl">{top}'
            f'<xsl:output method="text"/><xsl:template match="/">{template}</xsl:template></xsl:stylesheet>')


def value(expression):
    return f'<xsl:value-of select="{expression}"/>'


def test_includes_lookups_parameters_and_output_properties(job, tmp_path):
    put(tmp_path, {
        "in.xml": '<?xml version="1.0" encoding="GBK"?><!DOCTYPE a [<!ENTITY e "三">]><a>张&e;</a>'.encode("gbk"),
        "my sheets/codes.xml": "<codes>7</codes>",
        "my sheets/part.xsl": sheet("", '<xsl:param name="p"/>'),
        "my sheets/main.xsl": sheet("<b>" + value("concat(a, $p, document('codes.xml'))") + "</b>",
                                    '<xsl:import href="part.xsl"/>')})
    properties = {"method": "xml", "encoding": "GBK", "omit-xml-declaration": "yes"}
    job(TRANSFORM | {"parameters": {"parameter": {"name": "p", "field": "'\" or 1"}},
                     "outputproperties": {"outputproperty": [{"name": name, "value": setting}
                                                             for name, setting in properties.items()]}})
    assert (tmp_path / "out").read_text("gbk").strip() == "<b>张三'\" or 17</b>"


@pytest.mark.parametrize("document, stylesheet, message", [
    ("<a>\n<b></a>", sheet(""), "in.xml: line 2"),
    ("<a/>", sheet(value("1 +")), "stylesheet is faulty"),
    ("<a/>", sheet(value("upper-case(a)")), "upper-case"),
    ("<a/>", sheet("", version="2.0"), "XSLT 2.0"),
    ("<a/>", sheet('<xsl:message terminate="yes">no orders</xsl:message>'), "no orders"),
    ("<a/>", sheet('<xsl:apply-templates select="/"/>'), "recursion"),
    ("<a/>", sheet('<exsl:document href="leak"><b/></exsl:document>'), "may not write"),
    ("<a/>", sheet(value("document('absent.xml')")), "absent.xml"),
    ("<a/>", sheet(value("document('URL/a.xml')")), "'http:'"),
    ("<a/>", sheet("", '<xsl:import href="URL/a.xsl"/>'), "'http:'"),
    ('<!DOCTYPE a [<!ENTITY e SYSTEM "out">]><a>&e;</a>', sheet(value("a")), "external entity 'e'"),
    ('<!DOCTYPE a [<!ENTITY % e SYSTEM "URL/e"> %e;]><a/>', sheet(""), "external entity 'e'"),
    ('<!DOCTYPE a SYSTEM "URL/a.dtd"><a>&nbsp;</a>', sheet(""), "nbsp")])
def test_a_failure_names_its_cause_and_touches_nothing(job, tmp_path, document, stylesheet, message):
    with serving(lambda request: Reply("<a/>")) as server:
        put(tmp_path, {"in.xml": document.replace("URL", server.url), "out": "old",
                       "my sheets/main.xsl": stylesheet.replace("URL", server.url)})
        assert message in job(TRANSFORM, expect=1)
    assert not server.requests and not list(tmp_path.rglob("leak"))
    assert (tmp_path / "out").read_text() == "old"


def test_an_external_dtd_is_not_read(job, tmp_path):
    put(tmp_path, {"in.xml": '<!DOCTYPE a SYSTEM "a.dtd"><a>1</a>', "a.dtd": '<!ATTLIST a b CDATA "read">',
                   "my sheets/main.xsl": sheet(value("concat(a, a/@b)"))})
    job(TRANSFORM)
    assert (tmp_path / "out").read_text() == "1"


@pytest.mark.parametrize("rule, outputs, status", [(0, ["old", "new"], 0), (1, ["old"], 0), (2, ["old"], 1)])
def test_an_output_that_exists(job, tmp_path, rule, outputs, status):
    put(tmp_path, {"a.xml": "<a/>", "a.xsl": sheet("new"), "out": "old"})
    job(TRANSFORM | {"iffileexists": rule, "filenamesfromprevious": True}, rows=[["a.xml", "a.xsl", "out"]],
        expect=status)
    assert [path.read_text() for path in sorted(tmp_path.glob("out*"))] == outputs


def test_a_stop_ends_a_stylesheet_that_never_would(interrupt, tmp_path):
    put(tmp_path, {"in.xml": f"<a>{'<b/>' * 2000}</a>",
                   "my sheets/main.xsl": sheet(value("count(//*[count(//*[count(//*[count(//*) > 0]) > 0]) > 0])"))})
    interrupt(entry("CREATE_FILE", filename="begun"), TRANSFORM, ready=(tmp_path / "begun").exists)
    assert not (tmp_path / "out").exists()
