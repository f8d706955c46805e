"""Real mail, FTP and SFTP servers on free loopback ports. Each keeps to a temporary folder."""
import asyncio
import contextlib
import email
import email.policy
import os
import pwd
import socket
import subprocess
import tempfile
import threading
import time
import warnings
from pathlib import Path
from types import SimpleNamespace

from support.database_servers import free_port

with warnings.catch_warnings(action="ignore"):  # They use modules that are on their way out.
    from aiosmtpd.smtp import SMTP, AuthResult
    from pyftpdlib.authorizers import DummyAuthorizer
    from pyftpdlib.handlers import FTPHandler
    from pyftpdlib.ioloop import IOLoop
    from pyftpdlib.servers import FTPServer

USER, PASSWORD = "etl", "s3cret-word"


@contextlib.contextmanager
def listening(start):
    """Runs an asyncio server on a thread of its own, and gives its port."""
    async def started():
        return await start()

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(started())
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        loop.call_soon_threadsafe(server.close)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()


class Inbox(list):
    """The messages that arrived, each with `.recipients` and `.peer`. Addresses that start with nobody are refused."""

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody"):
            return "550 no such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.original_content, policy=email.policy.default)
        message.recipients, message.peer, message.logged_in = envelope.rcpt_tos, session.peer, session.authenticated
        self.append(message)
        return "250 OK"


@contextlib.contextmanager
def mail_server(tls=None, starttls=None):
    def check_login(server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login, given.password) == (USER.encode(), PASSWORD.encode()), handled=False)

    def session():
        return SMTP(inbox, hostname="localhost", tls_context=starttls, authenticator=check_login,
                    auth_require_tls=bool(starttls))

    inbox = Inbox()
    with listening(lambda: asyncio.get_running_loop().create_server(session, "127.0.0.1", 0, ssl=tls)) as inbox.port:
        yield inbox


@contextlib.contextmanager
def ftp_server(folder, rights="elradfmw", user=USER, **behaviour):
    """`behaviour` overrides members of pyftpdlib's handler."""
    folder.mkdir(exist_ok=True)
    authorizer = DummyAuthorizer()
    authorizer.add_user(user, PASSWORD, str(folder), perm=rights)
    handler = type("Handler", (FTPHandler,), {"authorizer": authorizer, "auth_failed_timeout": 0, **behaviour})
    server = FTPServer(("127.0.0.1", 0), handler, ioloop=IOLoop())
    ended = threading.Event()

    def serve():
        while not ended.is_set():
            server.ioloop.loop(timeout=0.01, blocking=False)
        server.close_all()

    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield {"servername": "127.0.0.1", "serverport": server.address[1], "username": USER, "password": PASSWORD}
    finally:
        ended.set()
        thread.join()


@contextlib.contextmanager
def running(command, port, **options):
    with subprocess.Popen(command, cwd="/", stderr=subprocess.DEVNULL, **options) as process:
        try:
            while True:
                assert process.poll() is None, f"{command[0]} did not start"
                with contextlib.suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield
        finally:
            process.terminate()


def new_key(path, passphrase="", kind="ed25519"):
    subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", passphrase, "-f", path], check=True)
    return Path(f"{path}.pub").read_text()


@contextlib.contextmanager
def openssh_server():
    """Its one account exists only in its own folder, through nss_wrapper. `.options` log in to it, and trust it.

    Root runs it as nobody, since as root it would need a folder in /run.
    """
    owner = os.geteuid() or pwd.getpwnam("nobody").pw_uid
    hashed = subprocess.check_output(["openssl", "passwd", "-6", PASSWORD], text=True).strip()
    with tempfile.TemporaryDirectory(prefix="lather-sshd-") as name:
        home, port = Path(name), free_port()
        (home / "files").mkdir()
        (home / "passwd").write_text(f"{USER}:{hashed}:{owner}:{os.getegid()}::{home}/files:/bin/false\n")
        (home / "group").write_text(f"{USER}:x:{os.getegid()}:\n")
        (home / "known_hosts").write_text(f"[127.0.0.1]:{port} {new_key(home / 'host')}")
        (home / "authorized").write_text(new_key(home / "user", PASSWORD) + new_key(home / "plain"))
        (home / "config").write_text(
            f"ListenAddress 127.0.0.1:{port}\nHostKey {home}/host\nAuthorizedKeysFile {home}/authorized\n"
            "PidFile none\nStrictModes no\nUsePAM no\nKbdInteractiveAuthentication no\nSubsystem sftp internal-sftp\n")
        for path in home, *home.iterdir():
            os.chown(path, owner, -1)
        accounts = {"LD_PRELOAD": "libnss_wrapper.so", "NSS_WRAPPER_PASSWD": f"{home}/passwd",
                    "NSS_WRAPPER_GROUP": f"{home}/group"}
        with running(["/usr/sbin/sshd", "-D", "-e", "-f", home / "config"], port, user=owner, env=accounts):
            yield SimpleNamespace(home=home, files=home / "files", options={
                "servername": "127.0.0.1", "serverport": port, "username": USER, "known_hosts": home / "known_hosts",
                "usekeyfilename": True, "keyfilename": home / "user", "keyfilepass": PASSWORD})


@contextlib.contextmanager
def socks_proxy(openssh):
    port, options = free_port(), openssh.options
    with running(["ssh", "-F", "none", "-N", "-D", f"127.0.0.1:{port}", "-i", openssh.home / "plain", "-o",
                  "BatchMode=yes", "-o", f"UserKnownHostsFile={options['known_hosts']}", "-p",
                  str(options["serverport"]), f"{options['username']}@127.0.0.1"], port):
        yield port
