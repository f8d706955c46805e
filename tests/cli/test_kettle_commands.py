"""preview, check, convert and steps."""
import json
import xml.etree.ElementTree as ElementTree

import pytest

from support.cases import CASES
from support.ktr import generator, numbers, step, text_output, to_integer, transformation


@pytest.fixture
def save(tmp_path):
    def write(name, steps, **layout):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(transformation(steps, **layout))
        return name
    return write


def test_preview_stops_an_endless_source_and_writes_nothing(lather, save, tmp_path):
    steps = [generator("in", 10 ** 15), text_output("write", "out"), step("seen", "Dummy"), step("later", "NoSuch")]
    done = lather("preview", save("t.ktr", steps), "--step", "seen", "--rows", 2, "--format", "csv")
    assert done.stdout.splitlines() == ["text"] + ["some text to carry along"] * 2
    assert [path.name for path in tmp_path.iterdir()] == ["t.ktr"]


def test_preview_gets_only_its_share_of_dealt_rows(lather, save):
    file = save("t.ktr", [numbers("in", range(5)), step("a", "Dummy"), step("b", "Dummy")],
                hops=[("in", "a"), ("in", "b")])
    assert lather("preview", file, "--step", "b", "--format", "csv").stdout.split() == ["n", "1", "3"]
    assert "no step 'inn' runs (did you mean 'in'?)" in lather("preview", file, "--step", "inn", expect=1).stderr


def test_check_names_each_fault_and_sums_up_what_is_missing(lather, save, tmp_path):
    save("etl/good.ktr", [numbers("in", [1]), text_output("write", "${UNSET}/out"),
                          step("wait", "Delay", timeout="${WAIT}")],
         info={"parameters": {"parameter": {"name": "WAIT"}}})
    save("etl/field.ktr", [numbers("in", [1]), to_integer("convert", "absent")])
    save("etl/mongo.ktr", [step("read", "MongoDbInput"), step("wait", "Delay", scaletime="weeks")])
    save("etl/unsorted.KTR", [numbers("in", [1]), step("group", "GroupBy", group={"field": {"name": "n"}})])
    (tmp_path / "etl/broken.ktr").write_text("<transformation>\n<<<<<<< HEAD\n")

    report = json.loads(lather("check", "etl", "--format", "json", expect=1).stdout)
    found = {file["path"][4:]: (file["runnable"], [(each["severity"], each["step"]) for each in file["problems"]])
             for file in report["files"]}
    assert found == {
        "good.ktr": (True, []), "unsorted.KTR": (True, [("warning", "group")]),
        "field.ktr": (False, [("error", "convert")]), "broken.ktr": (False, [("error", None)]),
        "mongo.ktr": (False, [("error", "read"), ("error", "wait")])}
    assert report["files"][0]["problems"][0]["line"] == 2
    assert report["missing"] == [{"feature": "step MongoDbInput", "files": 1}]
    assert "2 of 5 files will run" in lather("check", "etl", expect=1).stdout
    assert "1 of 1 files will run" in lather("check", "etl/good.ktr").stdout


def tree(element):
    text = (element.text or "").strip() if len(element) else element.text or ""
    return element.tag, element.attrib, text, [tree(child) for child in element]


AWKWARD = """<transformation xmlns:x="urn:x" x:a="&quot;1&#10;"><!-- why --><a>1</a><b> </b><a>&lt;&#13;
</a><a/><c id="1">text</c><d><![CDATA[<&>]]></d><e><!--only--></e></transformation>"""


def test_convert_goes_both_ways_without_loss(lather, tmp_path):
    (tmp_path / "in.ktr").write_text(AWKWARD)
    lather("convert", "in.ktr", "middle.json")
    lather("convert", "middle.json", "-o", "out.ktr")
    assert tree(ElementTree.parse(tmp_path / "out.ktr").getroot()) == tree(ElementTree.fromstring(AWKWARD))
    assert "<!-- why -->" in (tmp_path / "out.ktr").read_text()
    assert lather("convert", "out.ktr").stdout == (tmp_path / "middle.json").read_text()


@pytest.mark.parametrize("case", ["engine-gbk-file", "FilterRows-nesting", "engine-mod-partitioning"])
def test_the_json_form_gives_the_same_rows(lather, tmp_path, case):
    original = CASES / "core" / case / "main.ktr"
    lather("convert", original, "t.json")
    lather("run", original, "--capture", "from-xml")
    lather("run", "t.json", "--capture", "from-json")
    assert (tmp_path / "from-json").read_text() == (tmp_path / "from-xml").read_text()


def test_json_written_by_hand_takes_numbers_and_booleans(lather, tmp_path):
    source = step("in", "DataGrid", distribute=True, copies=1, fields={"field": {"name": "n", "type": "BigNumber"}},
                  data={"line": [{"item": "DIGITS"}, {"item": None}]})
    text = json.dumps({"transformation": {"step": source}}).replace('"DIGITS"', "0.12345678901234567890")
    (tmp_path / "t.json").write_text(text)
    lather("run", "t.json", "--capture", "rows")
    assert json.loads((tmp_path / "rows").read_text())["steps"]["in"]["rows"] == [["0.12345678901234567890"], [None]]


@pytest.mark.parametrize("text, message", [
    ("", "t:1: the file is empty"),
    ("<transformation>\n<a>\n</b>", "t:3: the XML is malformed"),
    ('<!DOCTYPE t [<!ENTITY e SYSTEM "secret">]><transformation>&e;</transformation>', "t:1: a DTD is not allowed"),
    ("<a>" * 1000, "t:1: the XML is malformed"),
    ("<html/>", "this is no transformation"),
    ('{"transformation":\n{"a": }}', "t:2: the JSON is malformed"),
    ('{"a":' * 1000, "nested deeper than the limit"),
    ('{"transformation": {"step": {\n"name": "a", "type": "Delay",\n"timeout": "x"}}}', "t:3: step 'a': option"),
])
def test_malformed_documents_are_refused_with_their_line(lather, tmp_path, text, message):
    (tmp_path / "t").write_text(text)
    assert message in lather("run", "t", expect=1).stderr


def test_steps_lists_types_and_describes_one(lather):
    assert "Delay  " in lather("steps").stdout
    page = lather("steps", "delay").stdout
    assert "scaletime  (one of milliseconds, seconds, minutes, hours; default seconds)" in page
    assert "did you mean 'Delay'" in lather("steps", "Dellay", expect=1).stderr


def test_the_longest_id_stands_apart_from_its_summary(lather):
    assert "COPY_MOVE_RESULT_FILENAMES  " in lather("steps").stdout


def test_the_table_of_counters_ends_with_its_last_step(project):
    assert project.lather("run", "note.ktr", "--var=TEXT=x").stderr.splitlines()[-1].startswith("append ")
