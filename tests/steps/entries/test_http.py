import base64
import re

import pytest

from support.entries import SHOW_RESULT_FILES, entry, put, tree
from support.loopback import Reply, in_turn, serving


def test_a_large_download_with_a_login_and_headers(job, tmp_path):
    body = bytes(range(256)) * 20000

    def respond(request):
        return Reply(body) if "Authorization" in request.headers else Reply("", 401, {"WWW-Authenticate": "Basic"})

    with serving(respond) as server:
        job(entry("HTTP", url=server.url, targetfilename="data", date_time_added=True, targetfilename_extention="bin",
                  username="ana", password="pw", headers={"header": {"header_name": "X-Key", "header_value": "7"}}),
            SHOW_RESULT_FILES)
    [saved] = (tmp_path / "result").iterdir()
    assert re.fullmatch(r"data_\d{8}_\d{6}\.bin", saved.name) and saved.read_bytes() == body
    assert server.requests[-1].headers["Authorization"] == "Basic " + base64.b64encode(b"ana:pw").decode()
    assert server.requests[-1].headers["X-Key"] == "7"


def test_posting_and_appending_for_each_row(job, tmp_path):
    put(tmp_path, {"up": "sent", "out": "old "})
    with serving(lambda request: Reply(f"{request.method} {request.path} {request.body.decode()};")) as server:
        job(entry("HTTP", run_every_row=True, file_appended=True),
            fields=dict.fromkeys(["URL", "UPLOAD", "DESTINATION"], "String"),
            rows=[[f"{server.url}/a", "up", "out"], [f"{server.url}/b", "", "out"]])
    assert (tmp_path / "out").read_text() == "old POST /a sent;GET /b ;"


@pytest.mark.parametrize("reply", [Reply("gone", 404), Reply("x" * 3_000_000, cut_at=2_000_000)], ids=["404", "cut"])
def test_a_failed_download_keeps_the_old_file(job, tmp_path, reply):
    put(tmp_path, {"to/out": "old"})
    with serving(in_turn(reply)) as server:
        job(entry("HTTP", url=server.url, targetfilename="to/out", http={"retries": 0}), expect=1)
    assert tree(tmp_path / "to") == {"out": "old"}


@pytest.mark.parametrize("direct, answer", [("", "proxy"), ("other|127.*", "server")])
def test_a_proxy(job, tmp_path, direct, answer):
    with serving(in_turn(Reply("server"))) as server, serving(in_turn(Reply("proxy"))) as proxy:
        job(entry("HTTP", url=server.url, targetfilename="out", proxy_host="127.0.0.1", proxy_port=proxy.server_port,
                  non_proxy_hosts=direct))
    assert (tmp_path / "out").read_text() == answer


def test_availability(job):
    with serving(lambda request: server.ended.wait() if request.path == "/slow" else
                 Reply("text", int(request.path[1:]))) as server:
        for path, status in ("200", 0), ("503", 1), ("slow", 1):
            job(entry("WEBSERVICE_AVAILABLE", url=f"{server.url}/{path}", readTimeOut=300 if path == "slow" else 0),
                expect=status)
