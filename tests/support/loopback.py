"""An HTTP server on a free loopback port, which answers as a test's function says and remembers what it was sent."""
import contextlib
import ssl
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes
    connection: int  # the client's port


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)  # a list repeats a header
    cut_at: int | None = None  # closes the connection after this many bytes of the body
    declares_length: bool = True


HANG_UP = None


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, self.headers, body, self.client_address[1])
        self.server.requests.append(request)
        reply = self.server.respond(request)
        self.close_connection = reply is HANG_UP or reply.cut_at is not None or not reply.declares_length
        if reply is HANG_UP:
            return
        content = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response_only(reply.status)
        for name, values in reply.headers.items():
            for value in values if isinstance(values, list) else [values]:
                self.send_header(name, value)
        if reply.declares_length:
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else content[:reply.cut_at])

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = answer


@contextlib.contextmanager
def serving(respond, tls: ssl.SSLContext | None = None, host="127.0.0.1"):
    """Gives the server, with `.url`, `.requests`, and `.ended`, an event that a stalling answer can wait for."""
    server = ThreadingHTTPServer((host, 0), Handler)
    server.respond, server.requests, server.ended = respond, [], threading.Event()
    server.handle_error = lambda *_: None  # Clients hang up on purpose.
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    server.url = f"http{'s' if tls else ''}://{host}:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield server
    finally:
        server.ended.set()
        server.shutdown()
        server.server_close()


def in_turn(*replies):
    """Answers with each reply once, and with the last one from then on."""
    left = list(replies)
    return lambda request: left.pop(0) if len(left) > 1 else left[0]
