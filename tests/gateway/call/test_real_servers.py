"""Against spyne, PHP and JAX-WS, started on loopback."""
import json
import socket
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest

from support.program import ROOT
from support.soap import envelope

SERVERS = ROOT / "tests/support/soap_servers"
PAGED = ["rows", "--page-offset", "offset", "--page-limit", "limit", "--page-size", "10"]
ROWS = [(n, f"名{n}") for n in range(25)]


@contextmanager
def running(command, wsdl_path):
    """`command` makes the arguments from a port. Gives the server's URL once it serves that WSDL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    server = subprocess.Popen(command(port), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        while True:
            try:
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url + wsdl_path, timeout=120).close()
                break
            except urllib.error.URLError:
                assert server.poll() is None, "the server did not start"
                time.sleep(0.05)
        yield url
    finally:
        server.kill()
        server.wait()


@pytest.fixture
def rows_of(lather):
    def run(*arguments):
        return [json.loads(line) for line in lather("call", *arguments, "--format", "jsonl").stdout.splitlines()]
    return run


def check_paging_and_fault(lather, rows_of, wsdl):
    assert [(row["id"], row["name"]) for row in rows_of(wsdl, *PAGED)] == ROWS
    assert "不可以" in lather("call", wsdl, "fail", expect=1).stderr


def test_spyne(lather, rows_of):
    with running(lambda port: ["/usr/bin/python3", SERVERS / "spyne_server.py", str(port)], "/11/?wsdl") as url:
        for wsdl in (url + "/11/?wsdl", url + "/12/?wsdl"):
            check_paging_and_fault(lather, rows_of, wsdl)
            assert rows_of(wsdl, "echo", "-a", "rows[0].day=2024-02-29", "-a", "rows[0].name=<&>", "-a",
                           "rows[1].amount=0.25") == [{"id": None, "name": "<&>", "amount": None, "day": "2024-02-29"},
                                                      {"id": None, "name": None, "amount": 0.25, "day": None}]


def test_php(lather, rows_of, tmp_path):
    with running(lambda port: ["php", "-S", f"127.0.0.1:{port}", SERVERS / "php_server.php"], "/typed?wsdl") as url:
        check_paging_and_fault(lather, rows_of, url + "/typed?wsdl")
        assert rows_of(url + "/typed?wsdl", "twice", "-a", "rows[0].id=1", "-a", "rows[0].name=a") == [
            {"id": 1, "name": "a"}] * 2
        (tmp_path / "maps.xml").write_text(envelope("<t:maps/>"))
        assert rows_of("--envelope", "maps.xml", "--endpoint", url) == [
            {"a b": 1, "tags": '["x","y"]'}, {"a b": 2, "tags": None}]


def test_jaxws(lather, rows_of, tmp_path):
    runtime = "/usr/share/java/jaxws-rt.jar"
    subprocess.run(["javac", "-J-XX:TieredStopAtLevel=1", "-cp", runtime, "-d", tmp_path, SERVERS / "JaxwsServer.java"],
                   check=True)
    java = ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{tmp_path}:{runtime}", "demo.JaxwsServer"]
    with running(lambda port: [*java, str(port)], "/rpc?wsdl") as url:
        check_paging_and_fault(lather, rows_of, url + "/rpc?wsdl")
        assert rows_of(url + "/bare?wsdl", "copy", "--arg=name=a", "--arg=data=AAEC/w==", "--arg=prefix=re ") == [
            {"name": "re a", "data": "AAEC/w=="}]
        assert rows_of(url + "/bare?wsdl", "square", "-a", "square=7") == [{"squareResponse": 49}]
