import pytest

from support.kjb import declared, variable_row
from support.ktr import generator, grid, numbers, step, text_output, to_integer

IN, OUT = step("in", "MappingInput"), step("out", "MappingOutput")


def mapping(name, file, inputs=(), outputs=(), **options):
    """Each port is (input_step, output_step)."""
    def ports(pairs):
        return {"mapping": [{"input_step": source, "output_step": target} for source, target in pairs]}
    return step(name, "Mapping", filename=file, mappings={"input": ports(inputs), "output": ports(outputs)}, **options)


def simple(name, file, **options):
    return step(name, "SimpleMapping", filename=file, **options)


def test_a_failure_on_either_side_undoes_both(project, run_steps):
    project.steps("writes.ktr", [IN, text_output("write", "inner"), step("block", "BlockingStep", pass_all_rows=True),
                                 OUT])
    run_steps([grid("rows", {"a": "String"}, [["x"]]), simple("map", "writes.ktr"), to_integer("bad", "a")], expect=1)
    project.steps("fails.ktr", [IN, to_integer("bad", "a"), OUT])
    done = run_steps([grid("rows", {"a": "String"}, [["x"]]), text_output("write", "outer"),
                      step("block", "BlockingStep", pass_all_rows=True), simple("map", "fails.ktr")], expect=1)
    assert "fails.ktr:" in done.stderr and "step 'bad': row 1" in done.stderr
    assert not (project.folder / "inner").exists() and not (project.folder / "outer").exists()


def test_streams_that_split_within_and_rejoin_outside_do_not_hang(project, run_steps):
    project.steps("split.ktr", [IN | {"distribute": False}, step("a", "MappingOutput"), step("b", "MappingOutput")],
                  hops=[("in", "a"), ("in", "b")])
    done = run_steps([generator("rows", 500), mapping("map", "split.ktr", [("", "")], [("a", "head"), ("b", "tail")]),
                      step("head", "Dummy"), step("tail", "Dummy"),
                      step("both", "Append", head_name="head", tail_name="tail")], "--batch-size=3",
                     hops=[("rows", "map"), ("map", "head"), ("map", "tail"), ("head", "both"), ("tail", "both")])
    assert len(done.rows["both"]) == 1000


def test_neighbours_know_it_by_its_own_name(project, run_steps):
    project.steps("two.ktr", [IN, OUT, step("in2", "MappingInput"), step("out2", "MappingOutput")],
                  hops=[("in", "out"), ("in2", "out2")])
    condition = {"leftvalue": "n", "function": ">", "value": {"type": "Integer", "text": 1, "isnull": False}}
    done = run_steps(
        [numbers("rows", [1, 2]), step("filter", "FilterRows", send_true_to="map", send_false_to="small",
                                       compare={"condition": condition}),
         step("small", "Dummy"), numbers("more", [7]), mapping("map", "two.ktr", [("filter", "in"), ("more", "in2")],
                                                               [("out", "both"), ("out2", "rest")]),
         step("both", "Append", head_name="map", tail_name="small"), step("rest", "Dummy")],
        hops=[("rows", "filter"), ("filter", "map"), ("filter", "small"), ("more", "map"), ("map", "both"),
              ("small", "both"), ("map", "rest")])
    assert (done.rows["both"], done.rows["rest"], done.rows["map.in"]) == ([[2], [1]], [[7]], [[2]])


def test_each_use_and_each_copy_has_its_own_steps_and_variables(project, run_steps):
    project.steps("tag.ktr",
                  [IN, variable_row(tag="${TAG}"), step("count", "Sequence", valuename="c", start_at=1, increment_by=1),
                   OUT], info={"parameters": declared(TAG="default")})
    given = {"parameters": {"variablemapping": {"variable": "TAG", "input": "given"}}}
    done = run_steps([numbers("rows", [5]), simple("first", "tag.ktr", mappings=given), simple("second", "tag.ktr")])
    assert done.rows["second"] == [[5, "given", 1, "default", 1]]
    project.steps("sum.ktr",
                  [IN, step("sum", "MemoryGroupBy",
                            fields={"field": {"aggregate": "s", "subject": "n", "type": "SUM"}}), OUT])
    assert run_steps([numbers("rows", [1, 10, 2, 20]), simple("map", "sum.ktr", copies=2)]).rows["map"] == [[3], [30]]


def test_waiting_for_a_mapping_waits_for_its_steps(project, run_steps):
    project.steps("sink.ktr", [IN, step("wait", "Delay", timeout=200, scaletime="milliseconds"),
                               text_output("write", "written")])
    done = run_steps([numbers("rows", [4]), mapping("map", "sink.ktr", [("", "")]),
                      grid("file", {"file": "String"}, [["written"]]),
                      step("block", "BlockUntilStepsFinish", steps={"step": {"name": "map", "CopyNr": 0}}),
                      step("read", "CsvInput", filename_field="file", header=False,
                           fields={"field": {"name": "n", "type": "Integer"}})],
                     hops=[("rows", "map"), ("file", "block"), ("block", "read")])
    assert done.rows["read"] == [[4]]


def test_declared_fields_come_first_and_the_rest_by_name(project, run_steps):
    project.steps("order.ktr", [step("in", "MappingInput", fields={"field": {"name": "m"}, "select_unspecified": True}),
                                OUT])
    done = run_steps([grid("rows", dict.fromkeys("zma", "String"), ["zma"]), simple("map", "order.ktr")])
    assert done.rows["map"] == [list("maz")]


@pytest.mark.parametrize("child, message", [
    ([step("in", "MappingInput", fields={"field": {"name": "absent"}}), OUT], "'absent'"),
    ([IN], "has 0 MappingOutput steps"),
    ([IN, simple("again", "child.ktr"), OUT], "more than the limit of 100 deep")])
def test_refusals(project, run_steps, child, message):
    project.steps("child.ktr", child)
    assert message in run_steps([numbers("rows", [1]), simple("map", "child.ktr")], expect=1).stderr


def test_a_mapping_does_not_run_by_itself(run_steps):
    assert "cannot run by itself" in run_steps([IN, OUT], expect=1).stderr


def test_a_preview_passes_through_it_and_writes_nothing(project):
    project.steps("writes.ktr", [IN, text_output("write", "inner"), OUT])
    project.steps("main.ktr", [numbers("rows", [3]), simple("map", "writes.ktr")])
    assert project.lather("preview", "main.ktr", "--step=map", "--format=csv").stdout.split() == ["n", "3"]
    assert not (project.folder / "inner").exists()


def test_with_no_ports_listed_the_rows_take_the_main_path(project, run_steps):
    project.steps("child.ktr", [IN, OUT])
    assert run_steps([numbers("rows", [1]), mapping("map", "child.ktr"), step("end", "Dummy")]).rows["end"] == [[1]]


def test_an_output_to_a_step_that_was_renamed_is_refused(project, run_steps):
    project.steps("child.ktr", [IN, OUT])
    done = run_steps([numbers("rows", [1]), mapping("map", "child.ktr", [("", "")], [("out", "old name")]),
                      step("new name", "Dummy")], expect=1)
    assert "it writes to 'old name', but no enabled hop leads there" in done.stderr


def test_the_layout_of_kettle_2_is_refused(project, run_steps):
    project.steps("child.ktr", [IN, OUT])
    old = step("map", "Mapping", filename="child.ktr", output={"connector": {"field": "m", "mapping": "n"}})
    assert "the mapping layout of Kettle 2" in run_steps([numbers("rows", [1]), old], expect=1).stderr
