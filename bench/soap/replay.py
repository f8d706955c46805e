"""The service of rows.wsdl. Its pages are rendered beforehand, so that it costs next to nothing while it is timed."""
import re
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

FIELDS = "id qty amount ratio day updated active code name note".split()
NAMES = ["北京华信科技有限公司", "上海浦东物流中心", "Acme Trading Ltd", "深圳市南山区采购部", "Müller GmbH"]
NOTES = ['R&D <draft> "v2", pending', "已审核，等待付款", "plain note text", "line one\nline two"]
HEAD = (b'<?xml version="1.0" encoding="UTF-8"?><soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/"'
        b' xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><soap:Body><getRowsResponse xmlns="urn:bench:rows">')
TAIL = b"</getRowsResponse></soap:Body></soap:Envelope>"


def rows(first: int, count: int) -> Iterator[list[str]]:
    """The empty text stands for nil."""
    for n in range(first, first + count):
        day = f"{2015 + n % 10}-{1 + n % 12:02}-{1 + n % 28:02}"
        yield [str(n + 1), str(n * 31 % 5000 - 100) if n % 11 else "", f"{n * 7919 % 1000000}.{n % 100:02}",
               f"{n * 104729 % 1000003 / 997:.6f}", day, f"{day}T{n % 24:02}:{n % 60:02}:{n * 7 % 60:02}Z",
               "true" if n % 3 else "false", f"1001ZZ1{n:013}", NAMES[n % 5], NOTES[n % 4] if n % 7 else ""]


def render(row: list[str]) -> str:
    cells = (f"<{name}>{escape(text)}</{name}>" if text else f'<{name} xsi:nil="true"/>'
             for name, text in zip(FIELDS, row))
    return f"<row>{''.join(cells)}</row>"


class Replay(ThreadingHTTPServer):
    """Gives a page for each offset. With no offset, it gives all pages, `repeats` times over, in one reply."""

    def __init__(self, count: int, page_size: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/rows"
        self.pages = {first: "".join(map(render, rows(first, min(page_size, count - first)))).encode()
                      for first in range(0, count, page_size)}
        self.delay = 0.0
        self.repeats = 1
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request: object, client_address: object) -> None:
        """A client resets the connections of calls that it no longer needs."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Replay

    def do_POST(self) -> None:
        offset = re.search(rb"offset[^>]*>(\d+)", self.rfile.read(int(self.headers["Content-Length"])))
        pages = self.server.pages
        parts = [HEAD, *([pages.get(int(offset[1]), b"")] if offset else [*pages.values()] * self.server.repeats), TAIL]
        time.sleep(self.server.delay)
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/xml; charset=utf-8\r\nConnection: keep-alive\r\n"
                         b"Content-Length: %d\r\n\r\n" % sum(map(len, parts)))
        for part in parts:
            self.wfile.write(part)
