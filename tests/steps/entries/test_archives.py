import re
import struct
import zipfile

import pytest

from support.entries import SHOW_RESULT_FILES, entry, put, tree


def archive(path, members):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, text in members.items():
            file.writestr(zipfile.ZipInfo(name, (2001, 2, 3, 4, 5, 6)), text)


def members(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name).decode() for name in file.namelist()}


def unzip(**options):
    return entry("UNZIP", **{"zipfilename": "data.zip", "targetdirectory": "out", "createfolder": True} | options)


def pack(**options):
    return entry("ZIP_FILE", **{"zipfilename": "data.zip", "sourcedirectory": "in"} | options)


@pytest.mark.parametrize("level", range(4))
def test_packing_a_tree(job, tmp_path, level):
    put(tmp_path / "in", {"报表.csv": "1", "b.txt": "2", "sub/c.csv": "3", "old/d.csv": "4"})
    job(pack(include_subfolders=True, wildcard=r".*\.csv", wildcardexclude=".*/old/.*", compressionrate=level,
             afterzip=2, movetodirectory="done", createMoveToDirectory=True, addfiletoresult=True), SHOW_RESULT_FILES)
    assert members(tmp_path / "result/data.zip") == {"报表.csv": "1", "sub/c.csv": "3"}
    assert tree(tmp_path / "done") == {"报表.csv": "1", "c.csv": "3"}


@pytest.mark.parametrize("rule, archives, status", [
    (0, [{"old": "0"}, {"a": "1"}], 0), (1, [{"old": "0", "a": "1"}], 0), (2, [{"old": "0"}], 0),
    (3, [{"old": "0"}], 1), (-1, [{"a": "1"}], 0)])
def test_an_archive_that_exists(job, tmp_path, rule, archives, status):
    put(tmp_path, {"in/a": "1"})
    archive(tmp_path / "data.zip", {"old": "0"})
    job(pack(ifzipfileexists=rule), expect=status)
    assert [members(path) for path in sorted(tmp_path.glob("data*"))] == archives


def test_a_failed_append_loses_nothing(job, tmp_path):
    put(tmp_path, {"in/a": "new", "in/b": "2"})
    archive(tmp_path / "data.zip", {"b": "old"})
    assert "holds 'b' already" in job(pack(ifzipfileexists=1, afterzip=1), expect=1)
    assert members(tmp_path / "data.zip") == {"b": "old"} and len(tree(tmp_path / "in")) == 2


def test_an_archive_neither_holds_nor_deletes_itself(job, tmp_path):
    for name in "ab":
        put(tmp_path / "in", {name: name})
        job(pack(zipfilename="in/all.zip", ifzipfileexists=1, afterzip=1))
    assert members(tmp_path / "in/all.zip") == {"a": "a", "b": "b"}


def test_packing_for_each_row(job, tmp_path):
    put(tmp_path, {"in/x/a": "1", "in/b": "2"})
    job(pack(isfromprevious=True, stored_source_path_depth="2 : project/file.txt"),
        rows=[["in/x/a", "", "", "one.zip"], ["in", "z", "", "none.zip"], ["in", "", "", "two.zip"]])
    assert [members(tmp_path / f"{name}.zip") for name in ("one", "none", "two")] == [{"x/a": "1"}, {}, {"b": "2"}]


@pytest.mark.parametrize("name", ["../evil", "sub/../../evil", "..\\evil", "TMP/evil", "C:\\evil", "link/evil", "link"])
def test_no_member_leaves_the_target_folder(job, tmp_path, name):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/link").symlink_to(tmp_path)
    archive(tmp_path / "data.zip", {"good": "1", name.replace("TMP", str(tmp_path)): "2"})
    assert "could leave" in job(unzip(afterunzip=1, iffileexists="OVERWRITE"), expect=1)
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["link"]
    assert not (tmp_path / "evil").exists() and (tmp_path / "data.zip").exists()


@pytest.mark.parametrize("declared, message", [(3 << 30, "the limit is 1 GiB"), (10, "longer than the archive says")])
def test_the_unpacked_size_is_limited(job, tmp_path, declared, message):
    archive(tmp_path / "data.zip", {"big": "0" * 1000})
    data = bytearray((tmp_path / "data.zip").read_bytes())
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, declared)
    (tmp_path / "data.zip").write_bytes(data)
    assert message in job(unzip(), expect=1)
    assert tree(tmp_path / "out") == {}


def test_a_damaged_member_leaves_the_old_file_and_the_archive(job, tmp_path):
    archive(tmp_path / "data.zip", {"a": "genuine"})
    put(tmp_path, {"data.zip": (tmp_path / "data.zip").read_bytes().replace(b"genuine", b"damaged"), "out/a": "old"})
    assert "CRC" in job(unzip(iffileexists="OVERWRITE", afterunzip=1), expect=1)
    assert tree(tmp_path / "out") == {"a": "old"} and (tmp_path / "data.zip").exists()


@pytest.mark.parametrize("rule, replaced", [
    ("DIFF_SIZE", "13"), ("EQUAL_SIZE", "2"), ("ZIP_BIG", "3"), ("ZIP_BIG_EQUAL", "23"), ("ZIP_BIG_SMALL", "1"),
    ("ZIP_BIG_SMALL_EQUAL", "12")])
def test_overwriting_by_size(job, tmp_path, rule, replaced):
    archive(tmp_path / "data.zip", {"1": "n", "2": "nn", "3": "nnn"})
    put(tmp_path / "out", dict.fromkeys("123", "oo"))
    job(unzip(iffileexists=f"OVERWRITE_{rule}"))
    assert "".join(sorted(name for name, text in tree(tmp_path / "out").items() if "n" in text)) == replaced


def test_unique_names_and_failing(job, tmp_path):
    archive(tmp_path / "data.zip", {"a.csv": "new"})
    put(tmp_path, {"out/a.csv": "old"})
    job(unzip(iffileexists="UNIQ"), unzip(iffileexists="FAIL"), expect=1)
    found = {re.sub(r"\d", "", name): text for name, text in tree(tmp_path / "out").items()}
    assert found == {"a.csv": "old", "a__.csv": "new"}


def test_unpacking_a_folder_of_archives(job, tmp_path):
    archive(tmp_path / "in/one.zip", {"sub\\a.csv": "1", "b.txt": "2", "skip/c.csv": "3"})
    put(tmp_path, {"in/notes.txt": "no archive"})
    job(unzip(isfromprevious=True, rootzip=True, wildcard=r".*\.csv", wildcardexclude=".*/skip/.*", adddate=True,
              addOriginalTimestamp=True, setOriginalModificationDate=True, afterunzip=2, movetodirectory="done",
              create_move_to_directory=True), rows=[["in", r".*\.zip"]])
    assert tree(tmp_path / "out") == {"one/sub/a_20010203.csv": "1"}
    assert (tmp_path / "out/one/sub/a_20010203.csv").stat().st_mtime == 981173106
    assert list(tree(tmp_path / "done")) == ["one.zip"]


def test_names_in_a_declared_encoding(job, tmp_path):
    archive(tmp_path / "data.zip", {"NAME.csv": "1"})
    put(tmp_path, {"data.zip": (tmp_path / "data.zip").read_bytes().replace(b"NAME", "报表".encode("gbk"))})
    job(unzip(name_encoding="GBK"))
    assert tree(tmp_path / "out") == {"报表.csv": "1"}
