"""Calls the metadata service through zeep, which knows only the served WSDL."""
import base64
import re
import time
from contextlib import contextmanager

import pytest
import requests
import zeep

NAMESPACE = "http://meta.ae.pubitf.uap/IMetaWebService"


def cell(value):
    if value is None:
        return {"_value_1": "", "form": "null"}
    if re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", str(value)):
        return {"_value_1": base64.b64encode(value.encode()).decode(), "form": "base64"}
    return {"_value_1": str(value)}


def text_of(wire):
    text = wire._value_1 or ""
    return None if wire.form == "null" else base64.b64decode(text).decode() if wire.form == "base64" else text


def rows_of(page):
    return [[text_of(each) for each in row.c] for row in page.rows.r] if page.rows else []


def where(field, operator, *values, negated=False):
    return {"field": field, "operator": operator, "value": [cell(value) for value in values], "negated": negated}


def group(operator, *filters, negated=False):
    return {"operator": operator, "filter": list(filters), "negated": negated}


def query(model, columns="", *filters, sort="", limit=None, **parameters):
    """`columns` and `sort` are names with blanks between; -NAME sorts downwards."""
    return {"id": model, "column": columns.split(), "filter": list(filters), "limit": limit,
            "sort": [{"field": name.lstrip("-"), "descending": name.startswith("-")} for name in sort.split()],
            "parameter": [{"name": name, "value": cell(value)} for name, value in parameters.items()]}


def envelope(body, header=""):
    return (f'<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/" xmlns:m="{NAMESPACE}">'
            f"<e:Header>{header}</e:Header><e:Body>{body}</e:Body></e:Envelope>")


@contextmanager
def fault(code, *words):
    with pytest.raises(zeep.exceptions.Fault) as caught:
        yield
    assert caught.value.detail.findtext(".//{*}errorCodeString") == code, caught.value.message
    assert all(word in caught.value.message for word in words), caught.value.message


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Service:
    """Has every operation of the WSDL, and a few shortcuts."""

    def __init__(self, gateway, login=None, certificate=None, **urc):
        session = requests.Session()
        session.auth, session.verify, session.trust_env = login, certificate or True, False
        self.client = zeep.Client(gateway.url + "?wsdl", transport=zeep.Transport(session=session))
        self.client.set_default_soapheaders({"Urc": urc} if urc else None)

    def __getattr__(self, operation):
        return self.client.service[operation]

    def names(self, operation, *arguments):
        return [each.metaCode for each in self.client.service[operation](*arguments)]

    def rows(self, *arguments, **options):
        """Every row of query(...), as text."""
        result = self.openQuery(query(*arguments, **options))
        page, rows = result.page, rows_of(result.page)
        while page.totalRows != len(rows):
            page = self.fetchPage(result.queryId, page.index + 1)
            rows += rows_of(page)
        if result.queryId:
            self.closeQuery(result.queryId)
        return rows

    def column(self, *arguments, **options):
        return [value for value, in self.rows(*arguments, **options)]

    def send(self, write_id, number, rows):
        self.writeBatch(write_id, number, [{"c": [cell(value) for value in row]} for row in rows])

    def write(self, target, rows, mode="INSERT", columns="", **options):
        write_id = self.beginWrite(target, mode, columns.split(), **options)
        self.send(write_id, 0, rows)
        return self.commitWrite(write_id, 1)
