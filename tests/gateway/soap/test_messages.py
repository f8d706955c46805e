"""Envelopes as they are sent, and replies as real services send them."""
import base64
import hashlib
import re
from xml.etree import ElementTree

import pytest

from support.loopback import Reply, in_turn, serving
from support.metadata_messages import ONE_FIELD, XML, envelope, fault, field, response

SOAP12 = "http://www.w3.org/2003/05/soap-envelope"


@pytest.fixture
def exchange(lather):
    def run(*replies, arguments=(), expect=0):
        with serving(in_turn(*replies, fault("no such operation"))) as server:
            done = lather("fields", server.url, "T<&>", "--format", "csv", "--retry-delay", 0, *arguments,
                          expect=expect, env={"LATHER_WS_PASSWORD": "p<w"})
        done.sent = [ElementTree.fromstring(request.body) for request in server.requests]
        done.requests = server.requests
        return done
    return run


def test_the_request_has_iuaps_form(exchange):
    done = exchange(ONE_FIELD, arguments=["--data-source", "a&b", "--language", "simpchn"])
    assert done.requests[0].headers["SOAPAction"] == '"urn:loadFields"'
    assert done.sent[0].findtext("{*}Body/{*}loadFields/{http://meta.ae.pubitf.uap/IMetaWebService}string") == "T<&>"
    assert [each.text for each in done.sent[0].find("{*}Header/{http://ws.uap.nc/lang}Urc")] == ["a&b", "simpchn"]


@pytest.mark.parametrize("encoding, declaration, content_type", [
    ("gbk", '<?xml version="1.0" encoding="GBK"?>', "text/xml"),
    ("gbk", '<?xml version="1.0" encoding="UTF-8"?>', 'text/xml;Charset="gbk"'),
    ("utf-16", "", "text/xml"),
    ("utf-8-sig", "", "application/soap+xml")])
def test_charsets(exchange, encoding, declaration, content_type):
    body = (declaration + response("loadFields", field("姓名")).body).encode(encoding)
    assert "field,姓名," in exchange(Reply(body, 200, {"Content-Type": content_type})).stdout


@pytest.mark.parametrize("status", [200, 500])
def test_a_fault_gives_its_code_text_and_detail(exchange, status):
    done = exchange(fault("No &lt;such&gt;\n model", "<why xmlns='urn:x'><id>7</id></why>", status), expect=1)
    assert done.stderr == "lather: SOAP fault Server: No <such> model (id: 7)\n"


def test_a_soap_12_fault(exchange):
    body = envelope("<env:Fault><env:Code><env:Value>env:Sender</env:Value><env:Subcode><env:Value>env:BadId"
                    "</env:Value></env:Subcode></env:Code><env:Reason><env:Text>No</env:Text></env:Reason>"
                    "<env:Detail>try 8</env:Detail></env:Fault>", SOAP12)
    assert "SOAP fault Sender.BadId: No (Detail: try 8)" in exchange(Reply(body, 400, XML), expect=1).stderr


@pytest.mark.parametrize("body, cause", [
    ('<!DOCTYPE e [<!ENTITY x "y">]>' + ONE_FIELD.body, "DOCTYPE is refused"),
    ("<!DOCTYPE html><html>Log in</html>", "an HTML page"),
    (envelope("", "urn:other"), "not a SOAP envelope"),
    ("", "lacks the element"),
    (envelope("<loadFieldsResponse xmlns='urn:other'/>"), "lacks the element"),
    (response("loadFields", "<return/>").body, "outside the namespace")])
def test_what_is_not_the_expected_reply_is_an_error(exchange, body, cause):
    assert cause in exchange(Reply(body, 200, XML), expect=1).stderr


def multipart(content_id, closed=True):
    root = ONE_FIELD.body.replace("The NAME", f'<x:Include xmlns:x="http://www.w3.org/2004/08/xop/include" '
                                              f'href="cid:{content_id}"/>')
    body = (b"--b\r\nContent-ID: <a@x>\r\n\r\n\0\r\n\xff\r\n--b\r\nContent-Id:\r\n <root>\r\n\r\n" + root.encode() +
            (b"\r\n--b--" if closed else b""))
    return Reply(body, 200, {"Content-Type": 'multipart/related; type="a;b"; start="<root>"; boundary=b'})


def test_mtom_attachments_are_put_in_their_place(exchange):
    assert "NAME," + base64.b64encode(b"\0\r\n\xff").decode() in exchange(multipart("a%40x")).stdout
    assert "the attachment 'other' is missing" in exchange(multipart("other"), expect=1).stderr
    assert "cut short" in exchange(multipart("a%40x", closed=False), expect=1).stderr


@pytest.mark.parametrize("switches, parts", [
    (["--ws-user", "ana"], ["UsernameToken", "Username", "Password"]),
    (["--ws-user", "ana", "--ws-nonce"], ["UsernameToken", "Username", "Password", "Nonce", "Created"]),
    (["--ws-timestamp"], ["Timestamp", "Created", "Expires"])])
def test_each_part_of_ws_security_is_a_switch(exchange, switches, parts):
    security = exchange(ONE_FIELD, arguments=switches).sent[0].find("{*}Header/{*}Security")
    assert [each.tag.split("}")[1] for each in security.iter()] == ["Security", *parts]
    assert all(each.text == "p<w" for each in security.iterfind(".//{*}Password"))
    assert all(re.fullmatch(r"[\d-]{10}T[\d:]{8}Z", each.text) for each in security.iterfind(".//{*}Created"))


def test_a_password_digest_is_new_for_each_attempt(exchange):
    sent = exchange(Reply("", 503), ONE_FIELD, arguments=["--ws-user", "ana", "--ws-digest"]).sent
    nonces = [base64.b64decode(each.findtext(".//{*}Nonce")) for each in sent]
    assert len(set(nonces)) == 3
    for each, nonce in zip(sent, nonces):
        digest = hashlib.sha1(nonce + each.findtext(".//{*}Created").encode() + b"p<w").digest()
        assert each.findtext(".//{*}Password") == base64.b64encode(digest).decode()


def test_ws_addressing(exchange):
    first, second = [each.find("{*}Header") for each in exchange(ONE_FIELD, arguments=["--ws-addressing"]).sent]
    assert first.findtext("{http://www.w3.org/2005/08/addressing}Action") == "urn:loadFields"
    assert first.findtext("{*}To").endswith("/uapws/service/IMetaWebService")
    assert first.findtext("{*}MessageID") != second.findtext("{*}MessageID")
