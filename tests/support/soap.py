"""A SOAP service that does as a test says, misbehaviour included, and WSDLs to go with it."""
import json
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest

from support.loopback import HANG_UP, Reply, serving

SOAP = "http://schemas.xmlsoap.org/soap/envelope/"
XSD = "http://www.w3.org/2001/XMLSchema"
XSI = XSD + "-instance"
ENCODING = "http://schemas.xmlsoap.org/soap/encoding/"
STALL = object()


def envelope(body, header=""):
    return (f'<s:Envelope xmlns:s="{SOAP}" xmlns:xsi="{XSI}" xmlns:xs="{XSD}" xmlns:enc="{ENCODING}" xmlns:t="urn:t">'
            f'<s:Header>{header}</s:Header><s:Body>{body}</s:Body></s:Envelope>')


def tags(**values):
    """Elements from keywords. A dict nests, and a list repeats."""
    def one(name, value):
        if isinstance(value, list):
            return "".join(one(name, item) for item in value)
        return f"<{name}>{tags(**value) if isinstance(value, dict) else escape(str(value))}</{name}>"
    return "".join(one(name, value) for name, value in values.items())


def element(name, type="string", **attributes):
    """A declaration. A name that ends in ? is optional, and one in * a list. A type in < > is a sequence."""
    if name[-1] in "?*":
        attributes |= {"minOccurs": 0} | ({"maxOccurs": "unbounded"} if name[-1] == "*" else {})
    start = f'<xs:element name="{name.rstrip("?*")}"' + "".join(f' {k}="{v}"' for k, v in attributes.items())
    if type.startswith("<") or not type:
        return f"{start}><xs:complexType><xs:sequence>{type}</xs:sequence></xs:complexType></xs:element>"
    return f'{start} type="{type if ":" in type else "xs:" + type}"/>'


def elements(*declarations):
    """Each is a name, or a name, a blank and a type."""
    return "".join(element(*each.split()) for each in declarations)


def complex_type(name, content, base=None, attributes=""):
    inside = f"<xs:sequence>{content}</xs:sequence>{attributes}"
    if base:
        inside = f'<xs:complexContent><xs:extension base="{base}">{inside}</xs:extension></xs:complexContent>'
    return f'<xs:complexType name="{name}">{inside}</xs:complexType>'


def wsdl(operations, types="", address="http://127.0.0.1:9/", header=None, style="document", use="literal"):
    """`operations` maps each name to its input's and its output's declarations; in rpc style, to their parts."""
    messages = ports = bound = ""
    for name, contents in operations.items():
        for message, content in zip((name, name + "Response"), contents):
            if style == "document":
                types += element(message, content)
                content = f'<part name="parameters" element="t:{message}"/>'
            messages += f'<message name="{message}">{content}</message>'
        ports += (f'<operation name="{name}"><input message="t:{name}"/>'
                  f'<output message="t:{name}Response"/></operation>')
        body = f'<soap:body use="{use}" namespace="urn:t"/>'
        head = '<soap:header message="t:Head" part="head" use="literal"/>' if header else ""
        bound += (f'<operation name="{name}"><soap:operation soapAction="urn:t/{name}"/>'
                  f'<input>{body}{head}</input><output>{body}</output></operation>')
    if header:
        messages += f'<message name="Head"><part name="head" element="t:{header}"/></message>'
    return (f'<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:xs="{XSD}" xmlns:enc="{ENCODING}"'
            ' xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/" xmlns:t="urn:t" targetNamespace="urn:t"><types>'
            f'<xs:schema targetNamespace="urn:t" elementFormDefault="qualified">{types}</xs:schema></types>{messages}'
            f'<portType name="P">{ports}</portType><binding name="B" type="t:P"><soap:binding style="{style}"/>{bound}'
            f'</binding><service name="S"><port name="Port" binding="t:B"><soap:address location="{address}"/></port>'
            '</service></definitions>')


def fault(text, code="s:Server", detail="", status=500):
    return Reply(envelope(f"<s:Fault>{tags(faultcode=code, faultstring=text)}<detail>{detail}</detail></s:Fault>"),
                 status)


class Request:
    def __init__(self, text, path=None, headers=None):
        self.path, self.headers = path, headers
        self.root = ElementTree.fromstring(text)
        self.body = self.root.find("{*}Body")[0]
        self.operation = self.body.tag.split("}")[-1]

    def all(self, name):
        return [each.text or "" for each in self.root.iterfind(".//{*}" + name)]

    def __getitem__(self, name):
        return next(iter(self.all(name)), None)


class Service:
    """`answer` is what the reply's wrapper holds, a whole Reply or STALL, or a function from a Request to one."""

    def __init__(self, server):
        self.origin, self.ended, server.respond = server.url, server.ended, self.respond
        self.url, self.wsdl = self.origin + "/service", self.origin + "/service?wsdl"
        self.answer, self.documents, self.requests, self.fetched = "", {}, [], []

    def offer(self, operations, types="", **options):
        self.documents["/service?wsdl"] = wsdl(operations, types, **{"address": self.url} | options)

    def respond(self, sent):
        if sent.method == "GET":
            self.fetched.append(sent)
            document = self.documents.get(sent.path, Reply(status=404))
            return Reply(document) if isinstance(document, str) else document
        request = Request(sent.body.decode(), sent.path, sent.headers)
        self.requests.append(request)
        answer = self.answer(request) if callable(self.answer) else self.answer
        if answer is STALL:
            self.ended.wait()
            return HANG_UP
        name = request.operation + "Response"
        return Reply(envelope(f'<{name} xmlns="urn:t">{answer}</{name}>')) if isinstance(answer, str) else answer


@pytest.fixture
def service():
    with serving(None) as server:
        yield Service(server)


@pytest.fixture
def call(lather, service):
    """Runs `lather call` on the service. Gives the process, with what it printed as `.rows`."""
    def run(operation, *arguments, **options):
        source = [service.wsdl, operation] if operation else ["--endpoint", service.url]
        as_json = not {"--format", "--dry-run"} & set(arguments)
        done = lather("call", *source, *["--format=jsonl"] * as_json, "--retry-delay=0.001", *arguments, **options)
        done.rows = [json.loads(line) for line in done.stdout.splitlines()] if as_json else None
        return done
    return run
