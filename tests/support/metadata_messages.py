"""Replies of a metadata service, for tests that play one. Their prefixes differ from those that Lather writes."""
import re

from support.loopback import Reply

SERVICE = "http://meta.ae.pubitf.uap/IMetaWebService"
SOAP11 = "http://schemas.xmlsoap.org/soap/envelope/"
XML = {"Content-Type": "text/xml"}


def envelope(body, space=SOAP11):
    return f'<env:Envelope xmlns:env="{space}">\n <env:Body>\n {body}\n </env:Body>\n</env:Envelope>'


def response(operation, content=""):
    return Reply(envelope(f'<q:{operation}Response xmlns:q="{SERVICE}">{content}</q:{operation}Response>'), 200, XML)


def fault(text, detail="", status=500):
    return Reply(envelope(f"<env:Fault><faultcode>env:Server</faultcode><faultstring>{text}</faultstring>"
                          f"<detail>{detail}</detail></env:Fault>"), status, XML)


def field(code, data_type=12, precision=0, scale=0, index=0, nullable=True, key=False, tag="return"):
    return (f'<q:{tag} xmlns="http://webservice.meta.ae.pub.uap/MetaElement" '
            f'xmlns:f="http://webservice.meta.ae.pub.uap/MetaField">'
            f"<metaDisplayName>The {code}</metaDisplayName><metaCode>{code}</metaCode><f:scale>{scale}</f:scale>"
            f"<f:dataType>{data_type}</f:dataType><f:precision>{precision}</f:precision>"
            f"<f:primaryKey>{str(key).lower()}</f:primaryKey><f:fieldIndex>{index}</f:fieldIndex>"
            f"<f:nullable>{str(nullable).lower()}</f:nullable></q:{tag}>")


ONE_FIELD = response("loadFields", field("NAME"))


def page(index, first_row, rows, pages=None, total=None):
    totals = "" if pages is None else f"<q:totalPages>{pages}</q:totalPages><q:totalRows>{total}</q:totalRows>"
    cells = "".join("<r>" + "".join(f"<c>{cell}</c>" for cell in row) + "</r>" for row in rows)
    return f"<q:index>{index}</q:index><q:firstRow>{first_row}</q:firstRow>{totals}<q:rows>{cells}</q:rows>"


def operation_of(request):
    return request.headers["SOAPAction"].strip('"').removeprefix("urn:")


def paged_service(fields, pages):
    """Answers a query with these pages, and any page past them as the last."""
    def respond(request):
        operation = operation_of(request)
        if operation == "openQuery":
            return response(operation,
                            f"<q:return><q:queryId>1</q:queryId>{fields}<q:page>{pages[0]}</q:page></q:return>")
        if operation == "fetchPage":
            index = int(re.search(rb"page>(\d+)<", request.body)[1])
            return response(operation, f"<q:return>{pages[min(index, len(pages) - 1)]}</q:return>")
        return response(operation)
    return respond
