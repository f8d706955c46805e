import base64
import json

import pytest

from support.ktr import grid, step
from support.loopback import HANG_UP, Reply, in_turn, serving


def row(**values):
    return grid("in", dict.fromkeys(values, "String"), [values.values()])


def with_error_hop(run_steps, source, caller):
    return run_steps([source, caller, step("bad", "Dummy")], errors=[("call", "bad")])


def test_http_sends_parameters_and_headers_and_keeps_the_reply(run_steps):
    with serving(in_turn(Reply("héllo", 201, {"X-A": ["1", '"2"']}))) as server:
        done = run_steps([row(q="a&b=c 中", key="k"), step(
            "call", "HTTP", url="${BASE}/find?x=1", result={"name": "body", "code": "code", "response_header": "head"},
            lookup={"arg": {"name": "q", "parameter": "q"}, "header": {"name": "key", "parameter": "X-Key"}})],
            "--var", f"BASE={server.url}")
    assert (server.requests[0].path, server.requests[0].headers["X-Key"]) == ("/find?x=1&q=a%26b%3Dc%20%E4%B8%AD", "k")
    [[_, _, body, code, head]] = done.rows["call"]
    assert (body, int(code), json.loads(head)) == ("héllo", 201, {"X-A": ["1", '"2"'], "Content-Length": "6"})


def test_a_url_from_a_field_may_hold_blanks_and_other_scripts(run_steps):
    with serving(in_turn(Reply())) as server:
        run_steps([row(url=server.url + "/a b/中?q=ü x"), step("call", "HTTP", urlInField=True, urlField="url")])
    assert server.requests[0].path.upper() == "/A%20B/%E4%B8%AD?Q=%C3%BC%20X"


def test_a_header_value_cannot_break_out_of_its_line(run_steps):
    with serving(in_turn(Reply())) as server:
        done = with_error_hop(run_steps, row(key="k\r\nX-More: 1"), step(
            "call", "HTTP", url=server.url, lookup={"header": {"name": "key", "parameter": "X-Key"}}))
    assert not server.requests
    assert "holds a line break" in done.rows["bad"][0][2]


@pytest.mark.parametrize("kind, code", [("HTTP", "HTTP001"), ("HTTPPOST", "HTTPPOST001"), ("Rest", "Rest001")])
def test_a_bad_status_fails_the_row_unless_it_is_kept(run_steps, kind, code):
    with serving(in_turn(Reply("broken", 500))) as server:
        [[*_, text, _, error_code]] = with_error_hop(run_steps, row(a="1"),
                                                     step("call", kind, url=server.url)).rows["bad"]
        kept = run_steps([row(a="1"), step("call", kind, url=server.url, result={"name": "body", "code": "code"})])
    assert "status 500: 'broken'" in text and error_code == code
    assert [str(value) for value in kept.rows["call"][0]] == ["1", "broken", "500"]


@pytest.mark.parametrize("content_type, declaration, setting", [
    ("text/xml; charset=GBK", '<?xml version="1.0" encoding="UTF-8"?>', "UTF-8"),
    ("text/xml", '<?xml version="1.0" encoding="GBK"?>', "UTF-8"),
    ("text/xml", '<?xml version="1.0"?>', "GBK")])
def test_the_replys_encoding(run_steps, content_type, declaration, setting):
    text = declaration + "<a>中文</a>"
    with serving(in_turn(Reply(text.encode("gbk"), 200, {"Content-Type": content_type}))) as server:
        done = run_steps([row(a="1"), step("call", "HTTPPOST", url=server.url, encoding=setting, result={"name": "b"})])
    assert done.rows["call"] == [["1", text]]


def test_post_sends_a_field_a_file_or_a_form(run_steps, tmp_path):
    (tmp_path / "body.bin").write_bytes(b"\0\xff")
    with serving(in_turn(Reply())) as server:
        run_steps([row(text="中 &", file="body.bin", type="a/b"),
                   step("field", "HTTPPOST", url=server.url + "/field", requestEntity="text", encoding="GBK"),
                   step("file", "HTTPPOST", url=server.url + "/file", requestEntity="file", postafile=True,
                        lookup={"arg": {"name": "type", "parameter": "content-type", "header": True}}),
                   step("form", "HTTPPOST", url=server.url + "/form",
                        lookup={"arg": {"name": "text", "parameter": "t"},
                                "query": {"name": "type", "parameter": "q"}})])
    assert [(each.path, each.headers.get_all("Content-Type"), each.body) for each in server.requests] == [
        ("/field", ["text/xml; charset=GBK"], "中 &".encode("gbk")),
        ("/file", ["a/b"], b"\0\xff"),
        ("/form", ["application/x-www-form-urlencoded"], b"t=%E4%B8%AD%20%26&q=a%2Fb")]


def test_rest_methods_parameters_and_bodies(run_steps):
    methods = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"]
    with serving(lambda request: Reply(request.method)) as server:
        done = run_steps([grid("in", {"method": "String", "v": "String"}, [[each, "{;}"] for each in methods]), step(
            "call", "Rest", url=server.url + "/p?a=1", dynamicMethod=True, methodFieldName="method", bodyField="v",
            applicationType="JSON", parameters={"parameter": {"name": "q", "field": "v"}}, result={"name": "body"},
            matrixParameters={"matrixParameter": {"name": "m", "field": "v"}})])
    assert [body or "HEAD" for _, _, body in done.rows["call"]] == methods
    assert {each.path for each in server.requests} == {"/p;m=%7B%3B%7D?a=1&q=%7B%3B%7D"}
    assert [(each.method, each.headers["Content-Type"]) for each in server.requests if each.body == b"{;}"] == [
        (each, "application/json") for each in methods[1:4]]


def test_the_login_waits_to_be_asked_and_no_cookie_reaches_the_next_row(run_steps):
    def respond(request):
        if request.headers["Authorization"] == "Basic " + base64.b64encode(b"ana:pw").decode():
            return Reply("in", 200, {"Set-Cookie": "session=1"})
        return Reply("", 401, {"WWW-Authenticate": 'Basic realm="x"'})

    with serving(respond) as server:
        done = run_steps([grid("in", {"a": "String"}, [["1"], ["2"]]),
                          step("call", "HTTP", url=server.url, httpLogin="ana", httpPassword="pw",
                               result={"name": "b"})])
    assert done.rows["call"] == [["1", "in"], ["2", "in"]]
    assert "Authorization" not in server.requests[0].headers
    assert not any("Cookie" in request.headers for request in server.requests)


def test_web_service_available(run_steps):
    replies = {"/up": Reply("x" * 5_000_000), "/missing": Reply("", 404), "/dead": HANG_UP}
    with serving(lambda request: replies[request.path]) as server:
        urls = [[server.url + path] for path in replies] + [["no url"], [None]]
        done = with_error_hop(run_steps, grid("in", {"url": "String"}, urls),
                              step("call", "WebServiceAvailable", urlField="url", resultfieldname="up"))
    assert [up for _, up in done.rows["call"]] == [True, False, False, False]
    assert done.rows["bad"][0][2] == "the URL is empty"
