import re
import select
import socket
import subprocess

import pytest

from support.entries import SHOW_RESULT_FILES, entry, lines, put, tree
from support.remote_servers import PASSWORD, USER, FTPHandler, ftp_server, new_key, openssh_server, socks_proxy

FILES = {"报表 #1 100%.csv": "1\n", 'it\'s "b".csv': "\0\r\n\n" * 50000, "empty.csv": ""}


@pytest.fixture
def remote(tmp_path):
    (tmp_path / "local").mkdir()
    return tmp_path / "remote"


@pytest.fixture
def openssh():
    with openssh_server() as server:
        yield server


def get(server, **options):
    return entry("FTP", **server | {"targetdirectory": "local"} | options)


def send(server, **options):
    return entry("FTP_PUT", **server | {"localDirectory": "local"} | options)


@pytest.mark.parametrize("options", [{"binary": True}, {"binary": False}, {"binary": True, "active": True}])
def test_files_go_there_and_back_over_ftp(job, tmp_path, remote, options):
    put(tmp_path / "local", FILES)
    put(remote, {"in box/empty.csv": "old", "in box/folder.csv/x": "", "in box/b.txt": ""})
    with ftp_server(remote) as server:
        job(send(server, remoteDirectory="/in box", remove=True, control_encoding="ISO-8859-1", **options))
        assert tree(tmp_path / "local") == {}
        job(get(server, ftpdirectory="in box\\", wildcard=r".*\.csv", remove=True, **options), SHOW_RESULT_FILES)
    assert tree(tmp_path / "result") == FILES
    assert sorted(tree(remote)) == ["in box/b.txt", "in box/folder.csv/x"]


@pytest.mark.parametrize("folder, moved", [("done/today", "in/done/today"), ("/done", "done"), ("../done", "done")])
def test_fetched_files_move_on_the_server(job, tmp_path, remote, folder, moved):
    put(remote, {"in/a": "1", "in/b": "2"})
    with ftp_server(remote) as server:
        fetch = get(server, ftpdirectory="in", movefiles=True, movetodirectory=folder)
        assert "no folder" in job(fetch, expect=1)
        job(fetch | {"createmovefolder": True}, fetch)
    assert tree(remote) == {f"{moved}/a": "1", f"{moved}/b": "2"}
    assert tree(tmp_path / "local") == {"a": "1", "b": "2"}


@pytest.mark.parametrize("options, after, status", [
    ({}, {"a.csv": "new"}, 0),
    ({"only_new": True}, {"a.csv": "old"}, 0),
    ({"only_new": True, "ifFileExists": "ifFileExistsFail"}, {"a.csv": "old"}, 1),
    ({"only_new": True, "ifFileExists": "ifFileExistsCreateUniq"}, {"a.csv": "old", "a_#_#.csv": "new"}, 0),
    ({"adddate": True}, {"a.csv": "old", "a.csv_#": "new"}, 0)])
def test_fetching_a_file_that_exists(job, tmp_path, remote, options, after, status):
    put(tmp_path, {"remote/a.csv": "new", "local/a.csv": "old"})
    with ftp_server(remote) as server:
        job(get(server, **options), expect=status)
    assert {re.sub(r"\d+", "#", name): text for name, text in tree(tmp_path / "local").items()} == after


def test_sending_only_new_files_and_into_a_drop_folder(job, tmp_path, remote):
    put(tmp_path, {"remote/a": "old", "local/a": "new", "local/b": "2"})
    with ftp_server(remote) as server:
        job(send(server, only_new=True))
    assert tree(remote) == {"a": "old", "b": "2"}
    with ftp_server(remote, rights="ew") as server:
        job(send(server, only_new=True), expect=1)
        job(send(server))
    assert tree(remote) == {"a": "new", "b": "2"}


@pytest.mark.parametrize("name", ["../evil", "sub/../../evil", "..\\evil", "TMP/evil"])
def test_a_listed_name_cannot_leave_the_folder(job, tmp_path, remote, name):
    def list_names(handler, path):
        handler.push_dtp_data(name.replace("TMP", str(tmp_path)).encode() + b"\r\n", cmd="NLST")

    put(remote, {"evil": "1"})
    with ftp_server(remote, ftp_NLST=list_names) as server:
        assert "no plain file name" in job(get(server), expect=1)
    assert not (tmp_path / "evil").exists() and tree(tmp_path / "local") == {}


def test_a_windows_listing_in_gbk(job, tmp_path, remote):
    def answer(text):
        return lambda handler, path: handler.push_dtp_data(text.encode("gbk"), cmd="LIST")

    class Chinese(FTPHandler.abstracted_fs):
        def ftp2fs(self, path):
            return super().ftp2fs(path if path.isascii() else "a")

    put(remote, {"a": "1"})
    long = "01-31-24  09:00AM       <DIR>          旧 的\r\n01-31-24  09:00AM                    1 报表\r\n"
    with ftp_server(remote, ftp_LIST=answer(long), ftp_NLST=answer("旧 的\r\n报表\r\n"), abstracted_fs=Chinese) as server:
        job(get(server, control_encoding="GBK"))
    assert tree(tmp_path / "local") == {"报表": "1"}


def test_a_broken_transfer_loses_nothing(job, tmp_path, remote):
    class Breaking(FTPHandler.dtp_handler):
        def close(self):
            self.transfer_finished = self.transfer_finished and self.cmd in ("LIST", "NLST")
            if not self.transfer_finished:
                self._resp = ("426 disk trouble", lambda *_: None)
            super().close()

    put(tmp_path, {"remote/a": "theirs", "local/a": "ours", "local/b": "new"})
    with ftp_server(remote, dtp_handler=Breaking) as server:
        for transfer in get(server), send(server), send(server, wildcard="b"):
            assert "426" in job(transfer | {"remove": True}, expect=1)
    assert (tree(remote), tree(tmp_path / "local")) == ({"a": "theirs"}, {"a": "ours", "b": "new"})


def test_no_name_adds_a_command(job, tmp_path, remote):
    put(tmp_path, {"remote/a": "1", "local/x\r\nDELE a": ""})
    with ftp_server(remote) as server:
        for transfer in send(server), get(server, ftpdirectory="x\r\nDELE a"), get(server, username="x\r\nDELE a"):
            assert "line break" in job(transfer, expect=1)
    assert tree(remote) == {"a": "1"}


def test_a_refused_login_fails_whatever_the_condition(job, remote):
    with ftp_server(remote) as server:
        log = job(get(server, password="wrong-word", success_condition="success_if_errors_less"), expect=1)
    assert "530" in log and "wrong-word" not in log


def test_an_ftp_proxy_is_told_the_server(job, tmp_path, remote):
    put(remote, {"a": "1"})
    with ftp_server(remote, user=f"{USER}@localhost") as proxy:
        job(get(proxy, servername="localhost", proxy_host="127.0.0.1", proxy_port=proxy["serverport"]))
    assert tree(tmp_path / "local") == {"a": "1"}


def test_a_server_that_ignores_goodbye_holds_nothing_up(job, remote):
    with ftp_server(remote, ftp_QUIT=lambda handler, line: None) as server:
        job(get(server))


@pytest.mark.parametrize("type", ["FTP", "SFTP"])
def test_a_stop_ends_the_wait_for_a_silent_server(interrupt, remote, type):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        interrupt(entry(type, servername="127.0.0.1", serverport=silent.getsockname()[1], username=USER,
                        targetdirectory="local", known_hosts="none"),
                  ready=lambda: select.select([silent], [], [], 0)[0])


def test_a_silent_server_times_out(job, remote):
    def stall(handler, path):
        return FTPHandler.respond(handler, "150 wait")

    with ftp_server(remote, ftp_LIST=stall) as server:
        job(get(server, timeout=1000), expect=1)


@pytest.mark.parametrize("absolute", [False, True])
def test_files_go_there_and_back_over_sftp(job, tmp_path, openssh, absolute):
    options = openssh.options | {"sftpdirectory": f"{openssh.files}/in box/new" if absolute else "in box/new"}
    upload = entry("SFTPPUT", **options, localdirectory="local", compression="zlib")
    put(tmp_path / "local", dict.fromkeys(FILES, "old"))
    assert "no folder" in job(upload, expect=1)
    job(upload | {"createRemoteFolder": True, "aftersftpput": "delete"})
    assert "no file to send" in job(upload | {"successWhenNoFile": True}, upload, expect=1)
    put(tmp_path / "local", FILES)
    job(upload | {"aftersftpput": "move", "destinationfolder": "sent", "createdestinationfolder": True})
    assert tree(openssh.files / "in box/new") == FILES == tree(tmp_path / "sent")
    (openssh.files / "in box/new/a folder").mkdir()
    job(entry("SFTP", **options, targetdirectory="back", createtargetfolder=True, remove=True), SHOW_RESULT_FILES)
    assert tree(tmp_path / "result") == FILES and tree(openssh.files) == {}


def test_files_named_by_the_result(job, tmp_path, openssh):
    put(tmp_path, {"x/a": "1", "x/b": "2", "y/c": "3", "y/a": "4"})
    job(entry("SFTPPUT", **openssh.options, copyprevious=True), rows=[["x/a"], ["x/b"]])
    upload = entry("SFTPPUT", **openssh.options, copypreviousfiles=True)
    job(entry("ADD_RESULT_FILENAMES", fields=lines("y/c")), upload)
    assert "two files" in job(entry("ADD_RESULT_FILENAMES", fields=lines("x", "y")), upload, expect=1)
    job(entry("SFTP", **openssh.options, copyprevious=True, targetdirectory="back", createtargetfolder=True),
        rows=[["a"], ["c"]])
    assert tree(tmp_path / "back") == {"a": "1", "c": "3"}


def test_only_a_known_host_is_trusted(job, tmp_path, remote, openssh):
    fetch = entry("SFTP", **openssh.options | {"known_hosts": "", "targetdirectory": "local"})
    home = {"HOME": str(tmp_path)}
    log = job(fetch, env=home, expect=1)
    assert f"ssh-keyscan -p {fetch['serverport']} 127.0.0.1 >> {tmp_path}/.ssh/known_hosts" in log
    job(fetch | {"host_key": re.search(r"SHA256:\S+", log)[0]}, env=home)
    assert "fingerprint" in job(fetch | {"host_key": "SHA256:" + "A" * 43}, env=home, expect=1)
    put(tmp_path, {".ssh/known_hosts": f"[127.0.0.1]:{fetch['serverport']} {new_key(tmp_path / 'other')}"})
    assert "DIFFERS" in job(fetch, env=home, expect=1)
    put(tmp_path, {".ssh/known_hosts": (openssh.home / "known_hosts").read_text()})
    job(fetch, env=home)


def test_known_hosts_as_ssh_keeps_them(job, tmp_path, remote, openssh):
    fetch = entry("SFTP", **openssh.options | {"known_hosts": "hosts", "targetdirectory": "local"})
    server, key = (openssh.home / "known_hosts").read_text().split(" ", 1)
    other, old = new_key(tmp_path / "other", kind="ecdsa"), new_key(tmp_path / "old", kind="rsa")
    put(tmp_path, {"hosts": f"# ours\n\nother.example {other}{server} {old}{server} {key}"})
    subprocess.run(["ssh-keygen", "-H", "-f", tmp_path / "hosts"], check=True, capture_output=True)
    job(fetch)
    for text, status in [(f"other.example,[127.*]:* {key}", 0), (f"other.example {key}", 1), (f"*,!{server} {key}", 1),
                         (f"{server} {key}@revoked * {key}", 1)]:
        put(tmp_path, {"hosts": text})
        assert ("is not known" in job(fetch, expect=status)) == bool(status)


def test_a_stopped_upload_leaves_no_part(interrupt, tmp_path, remote, openssh):
    with open(tmp_path / "local/large", "wb") as sparse:
        sparse.truncate(4 << 30)
    interrupt(entry("SFTPPUT", **openssh.options, localdirectory="local", aftersftpput="delete"),
              ready=(openssh.files / "large").exists)
    assert not (openssh.files / "large").exists()
    (tmp_path / "local/large").unlink()


def test_a_password_over_sftp(job, tmp_path, remote, openssh):
    put(openssh.files, {"a": "1"})
    fetch = entry("SFTP", **openssh.options | {"usekeyfilename": False, "targetdirectory": "local"})
    assert "Authentication" in job(fetch | {"password": "wrong-word"}, expect=1)
    assert PASSWORD not in job(fetch | {"password": PASSWORD})
    assert tree(tmp_path / "local") == {"a": "1"}


def test_a_socks_proxy(job, tmp_path, remote, openssh):
    put(remote, {"a": "1"})
    with ftp_server(remote) as server:
        with socks_proxy(openssh) as port:
            fetch = get(server, socksproxy_host="127.0.0.1", socksproxy_port=port)
            upload = entry("SFTPPUT", **openssh.options, localdirectory="local", proxyType="SOCKS5",
                           proxyHost="127.0.0.1", proxyPort=port)
            job(fetch, upload)
        job(fetch, expect=1)
        job(upload, expect=1)
    assert tree(openssh.files) == {"a": "1"}
