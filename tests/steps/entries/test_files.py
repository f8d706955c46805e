import os
import re
import tempfile
import threading
from pathlib import Path

import pytest

from support.entries import SHOW_RESULT_FILES, entry, lines, put, tree

FILES = {"a.csv": "1", "b.txt": "22", "sub/c.csv": "333"}


@pytest.fixture
def source(tmp_path):
    put(tmp_path / "in", FILES)
    return tmp_path / "in"


def transfer(type, source, destination, wildcard="", **options):
    line = {"source_filefolder": source, "destination_filefolder": destination, "wildcard": wildcard}
    return entry(type, fields={"field": line}, **{"create_destination_folder": True} | options)


def test_copying_a_tree_with_its_empty_folders(job, tmp_path, source):
    (source / "empty").mkdir()
    (source / "sub/loop").symlink_to(source)
    (source / "a.csv").chmod(0o600)
    job(transfer("COPY_FILES", f"EMPTY_SOURCE_URL-0-file://{source}", "EMPTY_DEST_URL-0-out", include_subfolders=True,
                 copy_empty_folders=True, add_result_filesname=True), SHOW_RESULT_FILES)
    assert tree(tmp_path / "out") == FILES
    assert (tmp_path / "out/empty").is_dir()
    assert (tmp_path / "out/a.csv").stat().st_mode & 0o777 == 0o600
    assert sorted(tree(tmp_path / "result")) == ["a.csv", "b.txt", "c.csv"]


def test_only_what_was_copied_is_removed(job, tmp_path, source):
    put(tmp_path, {"out/a.csv": "old"})
    job(entry("COPY_FILES", arg_from_previous=True, remove_source_files=True), rows=[["in", "out", ""]])
    assert tree(tmp_path / "out") == {"a.csv": "old", "b.txt": "22"}
    assert sorted(tree(source)) == ["a.csv", "sub/c.csv"]


@pytest.mark.parametrize("type, options", [
    ("COPY_FILES", {"overwrite_files": True, "remove_source_files": True}),
    ("MOVE_FILES", {"iffileexists": "delete_file"}),
    ("MOVE_FILES", {"iffileexists": "overwrite_file"})])
def test_a_file_sent_onto_itself_survives(job, tmp_path, source, type, options):
    (tmp_path / "alias").symlink_to(source)
    job(transfer(type, "in", "alias", **options))
    assert tree(source) == FILES


def test_a_destination_inside_the_source_is_not_nested(job, source):
    for _ in range(2):
        job(transfer("MOVE_FILES", "in", "in/done", include_subfolders=True, move_empty_folders=True))
    assert tree(source) == {f"done/{name}": text for name, text in FILES.items()}
    assert not (source / "sub").exists()


def test_names_in_another_encoding_still_match(job, tmp_path):
    name = os.fsdecode("报表.csv".encode("gbk"))
    put(tmp_path, {f"in/{name}": "1"})
    job(transfer("COPY_FILES", "in", "out", r".*\.csv"))
    assert tree(tmp_path / "out") == {name: "1"}


def test_a_shell_wildcard_is_explained(job, source):
    assert "regular expression, such as" in job(transfer("COPY_FILES", "in", "out", "*.csv"), expect=1)


@pytest.mark.parametrize("options, stays, after, status", [
    ({"iffileexists": "do_nothing"}, True, {"out/a.csv": "old"}, 0),
    ({"iffileexists": "fail"}, True, {"out/a.csv": "old"}, 1),
    ({"iffileexists": "overwrite_file"}, False, {"out/a.csv": "1"}, 0),
    ({"iffileexists": "overwrite_file", "simulate": True}, True, {"out/a.csv": "old"}, 0),
    ({"iffileexists": "delete_file"}, False, {"out/a.csv": "old"}, 0),
    ({"iffileexists": "unique_name"}, False, {"out/a.csv": "old", "out/a_#_#.csv": "1"}, 0),
    ({"iffileexists": "move_file", "destinationFolder": "to/aside", "create_move_to_folder": True,
      "add_moved_date": True}, False, {"out/a.csv": "old", "aside/a.csv_#": "1"}, 0),
    ({"SpecifyFormat": True, "date_time_format": "'-y'yyyy", "AddDateBeforeExtension": True}, False,
     {"out/a.csv": "old", "out/a-y#.csv": "1"}, 0)])
def test_moving_onto_a_name_that_is_taken(job, tmp_path, source, options, stays, after, status):
    put(tmp_path, {"to/out/a.csv": "old"})
    job(transfer("MOVE_FILES", "in", "to/out", r".*\.csv", **options), expect=status)
    assert {re.sub(r"\d+", "#", name): text for name, text in tree(tmp_path / "to").items()} == after
    assert (source / "a.csv").exists() == stays


def test_a_moved_link_keeps_its_content(job, tmp_path, source):
    (source / "latest").symlink_to("a.csv")
    job(transfer("MOVE_FILES", "in/latest", "out"))
    assert (tree(tmp_path / "out"), tree(source)) == ({"latest": "1"}, FILES)


def test_moving_flat(job, tmp_path, source):
    job(transfer("MOVE_FILES", "in", "out", r".*\.csv", include_subfolders=True, DoNotKeepFolderStructure=True))
    assert tree(tmp_path / "out") == {"a.csv": "1", "c.csv": "333"}


@pytest.mark.parametrize("condition, limit, moved, goes_on", [
    ("success_if_no_errors", 9, 0, False), ("success_if_errors_less", 2, 2, True),
    ("success_if_errors_less", 1, 0, False), ("success_when_at_least", 2, 2, True),
    ("success_when_at_least", 3, 2, False)])
def test_success_conditions(job, tmp_path, source, condition, limit, moved, goes_on):
    job(entry("MOVE_FILES", arg_from_previous=True, create_destination_folder=True, success_condition=condition,
              nr_errors_less_than=limit), entry("CREATE_FILE", filename="next"),
        rows=[["absent", "out"], ["in", "out"]], expect=0 if goes_on else 1)
    assert len(tree(tmp_path / "out")) == moved


def test_moving_across_file_systems(job, tmp_path, source):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as other:
        if os.stat(other).st_dev == source.stat().st_dev:
            pytest.skip("needs a second file system")
        (source / "a.csv").chmod(0o640)
        os.utime(source / "a.csv", (1e9, 1e9))
        Path(other, "b.txt").mkdir()
        assert "cannot replace a folder" in job(
            transfer("MOVE_FILES", "in", other, iffileexists="overwrite_file"), expect=1)
        assert tree(Path(other)) == {"a.csv": "1"}
        assert sorted(tree(source)) == ["b.txt", "sub/c.csv"]
        moved = Path(other, "a.csv").stat()
        assert (moved.st_mode & 0o777, moved.st_mtime) == (0o640, 1e9)


def test_deleting_follows_no_link_out(job, tmp_path, source):
    put(tmp_path, {"outside/x.csv": "kept"})
    (source / "folder link").symlink_to(tmp_path / "outside")
    (source / "link.csv").symlink_to(tmp_path / "outside/x.csv")
    (tmp_path / "alias").symlink_to(tmp_path / "outside")
    job(entry("DELETE_FILES", fields=lines(("in", r".*\.csv")), include_subfolders=True))
    assert sorted(os.listdir(source)) == ["b.txt", "folder link", "sub"]
    job(entry("DELETE_FOLDERS", fields=lines("in", "alias/")))
    assert not source.exists() and not (tmp_path / "alias").is_symlink()
    assert tree(tmp_path / "outside") == {"x.csv": "kept"}


@pytest.mark.parametrize("type", ["DELETE_FILES", "DELETE_FOLDERS"])
@pytest.mark.parametrize("name, status", [
    ("", 0), (" ", 0), ("${EMPTY}", 0), ("${UNSET}", 1), ("in/${EMPTY}", 1), ("in/${EMPTY}/", 1),
    ("in\\${EMPTY}", 1), ("${EMPTY}/SOURCE", 1), ("file://${EMPTY}/SOURCE", 1)])
def test_an_empty_or_unset_name_deletes_nothing(job, tmp_path, source, type, name, status):
    job(entry(type, fields=lines(name.replace("/SOURCE", str(source)))), variables={"EMPTY": ""}, expect=status)
    assert tree(source) == FILES and (tmp_path / "job.kjb").exists()


@pytest.mark.parametrize("name", [".", "in/..", "in"])
def test_the_current_folder_and_the_home_are_not_deleted(job, source, name):
    log = job(entry("DELETE_FOLDERS", fields=lines(name)), env={"HOME": str(source / "sub")}, expect=1)
    assert "never deleted" in log and tree(source) == FILES


def test_rows_without_a_wildcard_field_delete_nothing(job, source):
    assert "need 2 fields" in job(entry("DELETE_FILES", arg_from_previous=True), rows=[["in"]], expect=1)
    job(entry("DELETE_FILES", arg_from_previous=True), rows=[["in", r"b\..*"], ["", ""]])
    assert sorted(tree(source)) == ["a.csv", "sub/c.csv"]


def test_processing_the_files_of_the_result(job, tmp_path, source):
    add = entry("ADD_RESULT_FILENAMES", fields=lines(("in", "")), include_subfolders=True)
    move = entry("COPY_MOVE_RESULT_FILENAMES", action="move", destination_folder="out", CreateDestinationFolder=True,
                 specify_wildcard=True, wildcard=r".*\.csv", wildcardexclude="c.*", RemovedSourceFilename=True)
    job(add, move, SHOW_RESULT_FILES, entry("COPY_MOVE_RESULT_FILENAMES", action="delete"))
    assert tree(tmp_path / "out") == {"a.csv": "1"}
    assert sorted(tree(tmp_path / "result")) == ["b.txt", "c.csv"]
    assert tree(source) == {}


def test_result_files_of_one_name_do_not_replace_each_other(job, tmp_path):
    put(tmp_path, {"in/x/a": "1", "in/y/a": "2"})
    job(entry("ADD_RESULT_FILENAMES", fields=lines("in"), include_subfolders=True),
        SHOW_RESULT_FILES | {"action": "move", "OverwriteFile": True}, expect=1)
    assert (tree(tmp_path / "result"), tree(tmp_path / "in")) == ({"a": "1"}, {"y/a": "2"})


@pytest.mark.parametrize("options, status", [
    ({"foldername": "in"}, 1), ({"foldername": "absent"}, 1),
    ({"foldername": "in", "specify_wildcard": True, "wildcard": "c.*"}, 0),
    ({"foldername": "in", "specify_wildcard": True, "wildcard": "c.*", "include_subfolders": True}, 1)])
def test_folder_is_empty(job, source, options, status):
    job(entry("FOLDER_IS_EMPTY", **options), expect=status)


def test_files_metrics(job, source):
    def metrics(test, **options):
        return entry("EVAL_FILES_METRICS", successnumbercondition=test, **options)

    listed = {"field": {"source_filefolder": "in", "wildcard": r".*\.csv", "include_subFolders": True}}
    job(metrics("equal", source_files="previousresult", result_field_file="field 0", comparevalue=3),
        metrics("equal", fields=listed, comparevalue=4),
        metrics("equal", fields=listed, evaluation_type="count", scale="kbytes", comparevalue=2),
        metrics("between", fields=listed, scale="kbytes", minvalue=0.003, maxvalue=0.004),
        entry("ADD_RESULT_FILENAMES", fields=lines("in")),
        metrics("equal", source_files="filenamesresult", result_filenames_wildcard="b.*", comparevalue=2),
        rows=[["in"]])
    job(metrics("greater", fields=listed, comparevalue=4), expect=1)


def test_waiting_for_a_file(job, tmp_path):
    wait = entry("WAIT_FOR_FILE", filename="late", maximum_timeout=1)
    job(wait | {"success_on_timeout": True}, wait, entry("CREATE_FILE", filename="next"), expect=1)
    threading.Timer(0.5, put, [tmp_path, {"late": "here"}]).start()
    job(wait | {"maximum_timeout": 0, "check_cycle_time": 1, "file_size_check": True, "add_filename_result": True},
        SHOW_RESULT_FILES)
    assert tree(tmp_path / "result") == {"late": "here"}


def test_writing_text(job, tmp_path):
    wide = entry("WRITE_TO_FILE", filename="out", content="é", encoding="UTF-16", appendFile=True)
    job(wide, wide)
    assert "ISO-8859-1" in job(entry("WRITE_TO_FILE", filename="out", content="张", encoding="ISO-8859-1"), expect=1)
    assert (tmp_path / "out").read_text("utf-16") == "éé"
