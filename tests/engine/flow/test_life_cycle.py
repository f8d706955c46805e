"""Starting, failing and stopping a run, and what is refused before it starts."""
import os
import pty
import re
import signal
import subprocess

import pytest

from support.ktr import generator, grid, numbers, step, text_output, to_integer, transformation
from support.program import LATHER

ENDLESS = 10 ** 15


def start(tmp_path, steps, **options):
    (tmp_path / "t.ktr").write_text(transformation(steps))
    return subprocess.Popen([LATHER, "run", "t.ktr"], cwd=tmp_path, **options)


def files_in(folder):
    return {path.name for path in folder.iterdir()} - {"t.ktr", "test.ktr", "capture.json"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_stops_a_blocked_run_and_leaves_the_old_file(tmp_path, number):
    (tmp_path / "out").write_text("old")
    steps = [generator("in", ENDLESS), step("log", "WriteToLog", limitRows=True, limitRowsNumber=1),
             text_output("write", "out"), step("wait", "Delay", timeout=1, scaletime="hours")]
    with start(tmp_path, steps, stderr=subprocess.PIPE, text=True) as run:
        assert any("Linenr 1" in line for line in run.stderr)
        run.send_signal(number)
        assert "stopped" in run.communicate(timeout=60)[1]
    assert run.returncode == 128 + number
    assert files_in(tmp_path) == {"out"} and (tmp_path / "out").read_text() == "old"


def test_one_failure_stops_an_endless_branch(run_steps):
    steps = [generator("endless", 10), step("wait", "Delay", timeout=1, scaletime="hours"),
             grid("in", {"v": "String"}, [["x"]]), to_integer("convert", "v")]
    done = run_steps(steps, hops=[("endless", "wait"), ("in", "convert")], expect=1)
    assert done.stderr.count("ERROR") == 1 and "step 'convert'" in done.stderr


def test_a_step_that_cannot_start_lets_none_run(run_steps, tmp_path):
    steps = [numbers("in", [1]), text_output("good", "out"), text_output("bad", "/dev/null/under-a-device")]
    done = run_steps(steps, expect=1)
    assert "step 'bad'" in done.stderr and done.rows["in"] == [] and not files_in(tmp_path)


def test_a_slow_step_holds_its_source_back(lather, tmp_path):
    steps = [generator("in", ENDLESS), step("slow", "Delay", timeout=20, scaletime="milliseconds"),
             step("enough", "Abort", row_threshold=5)]
    (tmp_path / "t.ktr").write_text(transformation(steps))
    log = lather("run", "t.ktr", "--batch-size", 100, expect=1).stderr
    assert int(re.search(r"in.0 - Finished processing .*W=(\d+)", log)[1]) <= 1000


def test_progress_shows_on_a_terminal_only(tmp_path):
    steps = [generator("in", 10 ** 6), step("slow", "Delay", timeout=1, scaletime="hours")]
    screen, terminal = pty.openpty()
    with start(tmp_path, steps, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as run:
        os.close(terminal)
        shown = ""
        while "left" not in shown:
            shown += os.read(screen, 4096).decode()
        run.terminate()
    os.close(screen)
    assert re.search(r"[\d,]+ rows  [\d,]+ rows/s  \d+%  [\d:]+ left", shown)


def test_run_ends_with_a_table_of_counters(run_steps):
    done = run_steps([numbers("in", [1, 2, 3]), step("out", "Dummy", copies=2)])
    assert re.search(r"^out\.0 +0 +2 +2 +0 +0 +0 +0 ", done.stderr, re.MULTILINE)
    assert done.stdout == "" and "\r" not in done.stderr


@pytest.mark.parametrize("steps, hops, message", [
    ([step("a", "Dummy"), step("b", "Dummy"), step("c", "Dummy")], [("a", "b"), ("b", "c"), ("c", "a")],
     r"test.ktr:\d+: step 'a': the hops form a cycle, or loop: 'a' -> 'b' -> 'c' -> 'a'"),
    ([step("a", "Dummy")], [("a", "ghost")], r"test.ktr:\d+: a hop names the step 'ghost'"),
    ([step("a", "Dumy")], [], r"test.ktr:\d+: step 'a': Lather has no step type 'Dumy' \(did you mean 'Dummy'"),
    ([step("a", "Delay", scaletime="weeks")], [], r"test.ktr:\d+: step 'a': option scaletime: 'weeks' is not one"),
    ([step("a", "Delay", timeout="1.5")], [], "option timeout: '1.5' is not a whole number"),
    ([step("a", "Delay", timeout="${WAIT}")], [], "option timeout: the variable WAIT is not set"),
    ([step("a", "Dummy", distribute="maybe")], [], "option distribute: 'maybe' is neither Y nor N"),
    ([step("a", "Dummy", copies=0)], [], "1 to 1000 copies"),
    ([step("a", "Dummy", remotesteps={"input": {"remotestep": {"port": 1}}})], [], "steps on other servers"),
    ([numbers("a", [1]), to_integer("b", "nn")], None, r"step 'b': .*there is no field 'nn' \(did you mean 'n'"),
])
def test_bad_files_are_refused_before_any_row_moves(run_steps, steps, hops, message):
    done = run_steps(steps, hops=hops, expect=1)
    assert re.search(message, done.stderr), done.stderr
    assert not any(done.rows.values())


def test_steps_that_wait_for_each_other_fail_instead_of_hanging(run_steps):
    def waiting(name, other):
        return step(name, "BlockUntilStepsFinish", steps={"step": {"name": other}})
    assert "neither could ever finish" in run_steps([waiting("a", "b"), waiting("b", "a")], hops=[], expect=1).stderr


def test_undrawn_and_replaced_steps_do_not_run(run_steps):
    done = run_steps([numbers("hidden", [1]) | {"GUI": {"draw": False}}, numbers("twin", [2]), numbers("TWIN", [3])],
                     hops=[])
    assert done.rows == {"TWIN": [[3]]} and "a later step has the same name" in done.stderr


def test_shared_xml_supplies_steps_and_partition_schemas(run_steps, tmp_path):
    (tmp_path / ".kettle").mkdir()
    (tmp_path / ".kettle/shared.xml").write_text(
        "<sharedobjects><step><name>out</name><type>SampleRows</type><linesrange>1</linesrange>"
        "<partitioning><method>Mirror</method><schema_name>two</schema_name></partitioning></step>"
        "<partitionschema><name>two</name><partition><id>A</id></partition><partition><id>B</id></partition>"
        "</partitionschema></sharedobjects>")
    assert run_steps([numbers("in", [7, 8]), step("out", "Dummy")]).rows["out"] == [[7], [7]]


def test_variables_come_from_java_options_then_properties_then_flags(run_steps, tmp_path):
    (tmp_path / ".kettle").mkdir()
    (tmp_path / ".kettle/kettle.properties").write_text("B=properties\nC=properties\n")
    text = "${A} ${B} ${C} ${E} ${Internal.Transformation.Filename.Name} ${Internal.Entry.Current.Directory}"
    steps = [step("get", "GetVariable", fields={"field": {"name": "v", "variable": text, "type": "String"}})]
    done = run_steps(steps, "--var", "C=flag", env={"OPT": "-Xmx1g -DA=java -DB=java", "E": "environment"})
    assert done.rows["get"] == [[f"java properties flag ${{E}} test.ktr file://{tmp_path}"]]


def test_mistyped_parameter_and_other_run_configurations_are_refused(run_steps):
    info = {"parameters": {"parameter": {"name": "REGION"}}}
    steps = [numbers("in", [1])]
    assert "did you mean 'REGION'" in run_steps(steps, "--param", "REGON=x", info=info, expect=1).stderr
    assert "'Spark'" in run_steps(steps, "--run-configuration", "Spark", expect=1).stderr
    assert run_steps(steps, "--run-configuration", "Pentaho local").rows["in"] == [[1]]


def test_levels_and_text_that_would_steer_a_terminal(run_steps):
    steps = [grid("in", {"v": "String"}, [["a\nforged"]]), step("log", "WriteToLog", logmessage="$[1B][2J")]
    assert run_steps(steps, "--level", "nothing").stderr == ""
    log = run_steps(steps, "--level", "Rowlevel").stderr
    assert "\x1b" not in log and "log.0 - forged" in log and r"Wrote row: 'a\nforged'" in log


def test_a_step_that_no_hop_leads_to_may_name_any_field(run_steps):
    done = run_steps([numbers("rows", [1]), to_integer("loose", "x"), to_integer("behind", "y")],
                     hops=[("loose", "behind")])
    assert done.rows == {"rows": [[1]], "loose": [], "behind": []}
    assert "step 'loose': it does nothing" in done.stderr


def test_steps_behind_a_source_with_no_layout_still_see_that_no_row_came(run_steps):
    done = run_steps([step("none", "RowsFromResult"), to_integer("named", "x"), step("pass", "Dummy"),
                      step("empty", "DetectEmptyStream"), step("count", "Sequence", valuename="n", start_at=1)])
    assert done.rows["count"] == [[1]]


def test_steps_behind_a_missing_hop_do_not_disturb_a_live_stream(run_steps):
    constant = step("constant", "Constant", fields={"field": {"name": "c", "type": "String", "nullif": "x"}})
    lookup = step("lookup", "StreamLookup", lookup={"key": {"name": "k", "field": "n"}}, **{"from": "rows"})
    done = run_steps([numbers("rows", [1]) | {"distribute": False}, constant, to_integer("named", "x"),
                      step("loose", "Dummy"), lookup, step("all", "Dummy")],
                     hops=[("constant", "named"), ("rows", "lookup"),
                           *((name, "all") for name in ("named", "loose", "lookup", "rows"))])
    assert done.rows["all"] == [[1]]


def test_a_step_behind_a_loose_step_of_any_kind_may_name_any_field(run_steps):
    done = run_steps([step("loose", "Sequence", valuename="n"), to_integer("behind", "y")])
    assert done.rows["behind"] == []


def test_the_product_with_a_stream_that_has_no_layout_is_empty(run_steps):
    done = run_steps([numbers("rows", [1]), step("none", "RowsFromResult"), step("join", "JoinRows")],
                     hops=[("rows", "join"), ("none", "join")])
    assert done.rows["join"] == []


def test_a_lookup_behind_a_loose_step_does_nothing(run_steps):
    lookup = step("lookup", "StreamLookup", lookup={"key": {"name": "k", "field": "n"}}, **{"from": "rows"})
    done = run_steps([numbers("rows", [1]), step("loose", "Dummy"), lookup],
                     hops=[("rows", "lookup"), ("loose", "lookup")])
    assert done.rows["lookup"] == []


def test_an_outer_join_with_a_side_that_has_no_layout_loses_no_rows(run_steps):
    join = step("join", "MergeJoin", join_type="LEFT OUTER", step1="rows", step2="none", keys_1={"key": "n"},
                keys_2={"key": "n"})
    done = run_steps([numbers("rows", [1]), step("none", "RowsFromResult"), join],
                     hops=[("rows", "join"), ("none", "join")], expect=1)
    assert "the rows from 'none': there is no field 'n'" in done.stderr
