"""Logins, TLS, proxies and redirects, against servers on loopback."""
import base64
import hashlib
import hmac
import os
import pty
import ssl
import struct
import subprocess
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from support.ktr import grid, step
from support.loopback import Reply, in_turn, serving
from support.metadata_messages import ONE_FIELD, fault
from support.program import LATHER

SECRET = "s3cret-pw"
BASIC = "Basic " + base64.b64encode(f"ana:{SECRET}".encode()).decode()


@pytest.fixture
def fields(lather):
    """Makes SOAP calls, and checks that the password never shows."""
    def run(url, *arguments, expect=0, env=None):
        secrets = dict.fromkeys(["LATHER_PASSWORD", "LATHER_TOKEN", "LATHER_PROXY_PASSWORD"], SECRET)
        done = lather("fields", url, "T", "-v", "--retries", 0, *arguments, expect=expect, env=secrets | (env or {}))
        assert SECRET not in done.stdout + done.stderr
        assert expect != 0 or "NAME" in done.stdout
        return done
    return run


def service(request):
    return ONE_FIELD if "loadFields" in request.headers.get("SOAPAction", "") else fault("no such operation")


def challenge(text):
    return Reply("", 401, {"WWW-Authenticate": text})


@pytest.mark.parametrize("arguments, header", [(["--user", "ana"], BASIC), (["--login", "bearer"], f"Bearer {SECRET}")])
def test_basic_and_bearer(fields, arguments, header):
    with serving(lambda it: service(it) if it.headers["Authorization"] == header else challenge("Basic")) as server:
        fields(server.url, *arguments)
        assert "status 401: the login is missing or wrong" in fields(server.url, expect=1).stderr


def test_digest(fields):
    def md5(*parts):
        return hashlib.md5(":".join(parts).encode()).hexdigest()

    def respond(request):
        scheme, _, rest = request.headers.get("Authorization", "").partition(" ")
        sent = parse_keqv_list(parse_http_list(rest)) if scheme == "Digest" else {}
        if sent and sent["response"] == md5(md5("ana", "shop", SECRET), "n1", sent["nc"], sent["cnonce"], "auth",
                                            md5("POST", request.path)):
            return service(request)
        return challenge('Digest realm="shop", nonce="n1", qop="auth"')

    with serving(respond) as server:
        fields(server.url, "--user", "ana", "--login", "digest")
        fields(server.url, "--user", "ana", "--login", "digest", env={"LATHER_PASSWORD": "wrong"}, expect=1)
        assert "the server asks for 'Digest'" in fields(server.url, "--user", "ana", expect=1).stderr


def test_ntlm(fields):
    nonce, trusted = b"12345678", set()
    hash_of_password = bytes.fromhex("8846f7eaee8fb117ad06bdd830b7586c")  # MD4 of "password" in UTF-16

    def respond(request):
        message = base64.b64decode(request.headers.get("Authorization", "NTLM ")[5:])
        if message[8:9] == b"\1":
            unicode_and_version_2 = 0x00080201
            offer = b"NTLMSSP\0" + struct.pack("<IHHII8s8xHHI", 2, 0, 0, 48, unicode_and_version_2, nonce, 0, 0, 48)
            return challenge("NTLM " + base64.b64encode(offer).decode())
        if message[8:9] == b"\3":
            size, _, offset = struct.unpack_from("<HHI", message, 20)
            proof = message[offset:offset + size]
            key = hmac.digest(hash_of_password, "ANACORP".encode("utf-16-le"), "md5")
            if proof[:16] == hmac.digest(key, nonce + proof[16:], "md5"):
                trusted.add(request.connection)
        return service(request) if request.connection in trusted else challenge("NTLM")

    with serving(respond) as server:
        fields(server.url, "--user", "CORP\\ana", "--login", "ntlm", env={"LATHER_PASSWORD": "password"})
        fields(server.url, "--user", "CORP\\ana", "--login", "ntlm", expect=1)


def test_a_password_is_asked_for_unseen():
    primary, terminal = pty.openpty()
    with serving(service) as server, open(primary, "r+b", buffering=0) as screen:
        process = subprocess.Popen(["setsid", "--ctty", "--wait", LATHER, "fields", server.url, "T", "--user", "ana"],
                                   stdin=terminal, stdout=subprocess.DEVNULL)
        assert screen.read(100) == b"Password for ana: "
        screen.write(SECRET.encode() + b"\n")
        assert process.wait(60) == 0
        assert screen.read(100).strip() == b""
        assert server.requests[0].headers["Authorization"] == BASIC
    os.close(terminal)


def test_with_no_terminal_the_variable_is_named(lather):
    with serving(service) as server:
        done = lather("fields", server.url, "T", "--user", "ana", stdin=subprocess.DEVNULL, expect=1)
    assert "set LATHER_PASSWORD" in done.stderr


def test_a_password_in_the_url_is_not_shown(fields):
    with serving(in_turn(Reply("", 403))) as server:
        done = fields(server.url.replace("//", f"//ana:{SECRET}@") + f"/x?token={SECRET}", expect=1)
    assert f"{server.url}/x?token=*** answered with HTTP status 403" in done.stderr


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")

    def openssl(words):
        subprocess.run(["openssl", *words.split()], cwd=folder, check=True, capture_output=True)

    new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    openssl(f"{new} -subj /CN=authority -keyout ca.key -out ca.pem")
    for name in "server", "client":
        openssl(f"{new} -subj /CN={name} -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 "
                f"-keyout {name}.key -out {name}.pem")
    openssl(f"pkcs12 -export -in client.pem -inkey client.key -passout pass:{SECRET} -out client.p12")
    return folder


def tls(keys, wants_certificate=False):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=keys / "ca.pem")
    context.load_cert_chain(keys / "server.pem", keys / "server.key")
    context.verify_mode = ssl.CERT_REQUIRED if wants_certificate else ssl.CERT_NONE
    return context


def test_certificates_and_host_names_are_verified(fields, keys):
    with serving(service, tls(keys)) as server:
        assert "certificate" in fields(server.url, expect=1).stderr
        other_name = server.url.replace("127.0.0.1", "localhost")
        assert "localhost" in fields(other_name, "--ca-file", keys / "ca.pem", expect=1).stderr
        assert not server.requests
        fields(server.url, "--ca-file", keys / "ca.pem")


def test_client_certificates(fields, keys):
    with serving(service, tls(keys, wants_certificate=True)) as server:
        trusting = [server.url, "--ca-file", keys / "ca.pem"]
        fields(*trusting, expect=1)
        fields(*trusting, "--certificate", keys / "client.pem", "--key", keys / "client.key")
        fields(*trusting, "--certificate", keys / "client.p12", env={"LATHER_KEY_PASSWORD": SECRET})
        assert "PKCS12" in fields(*trusting, "--certificate", keys / "client.p12", expect=1).stderr


def test_a_proxy_and_its_login(fields):
    with serving(service) as target, serving(service) as proxy:
        fields(target.url, "--proxy", proxy.url, "--proxy-user", "ana")
        assert not target.requests
        assert proxy.requests[0].path == target.url + "/uapws/service/IMetaWebService"
        assert proxy.requests[0].headers["Proxy-Authorization"] == BASIC


def test_the_environments_proxy_is_not_used_for_this_machine(fields):
    with serving(service) as target, serving(service) as proxy:
        fields(target.url, env={"http_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""})
        assert not proxy.requests


def moved(location, status=307, **headers):
    return Reply("", status, {"Location": location, **headers})


def test_a_redirect_on_the_same_server_keeps_the_login_and_the_body(fields):
    with serving(lambda it: service(it) if it.path == "/new" else moved("/new")) as server:
        fields(server.url, "--user", "ana")
    assert server.requests[1].headers["Authorization"] == BASIC
    assert server.requests[1].body == server.requests[0].body


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_body_never_follows_a_redirect_to_another_server(fields, status):
    with serving(service) as other, serving(in_turn(moved(other.url, status))) as server:
        assert f"it has moved to '{other.url}'" in fields(server.url, "--user", "ana", expect=1).stderr
    assert not other.requests


@pytest.mark.parametrize("secure, host", [(False, "127.0.0.1"), (False, "127.0.0.2"), (True, "127.0.0.1")])
def test_a_get_follows_without_credentials(run_steps, keys, secure, host):
    with serving(in_turn(Reply("there")), host=host) as other, \
            serving(in_turn(moved(other.url, 302, **{"Set-Cookie": "session=1"})), secure and tls(keys)) as server:
        done = run_steps([grid("in", {"key": "String"}, [[SECRET]]), step(
            "get", "Rest", url=server.url, httpLogin="ana", httpPassword=SECRET, result={"name": "body"},
            headers={"header": {"name": "X-Key", "field": "key"}},
            http={"ca_file": keys / "ca.pem", "http_headers": {"header": {"name": "X-Other", "value": SECRET}}})])
    assert done.rows["get"] == [[SECRET, "there"]]
    assert {"Authorization", "X-Key", "X-Other"} <= set(server.requests[0].headers)
    assert set(other.requests[0].headers) == {"Host", "User-Agent", "Accept", "Accept-Encoding"}


def test_only_http_and_https_are_spoken(fields, tmp_path):
    (tmp_path / "reply.xml").write_text(ONE_FIELD.body)
    url = (tmp_path / "reply.xml").as_uri()
    assert "is not an http:// or https:// URL" in fields(url, expect=1).stderr
    with serving(in_turn(moved(url, 303))) as server:
        assert "status 303" in fields(server.url, expect=1).stderr


def test_a_redirect_loop_ends(fields):
    with serving(in_turn(moved("/again"))) as server:
        assert "more than 10 redirects" in fields(server.url, expect=1).stderr
