"""How rows are shared among hops, copies and partitions."""
import random
import re

import pytest

from support.ktr import generator, grid, numbers, step, to_integer, transformation


def mark(name, variable="Internal.Step.CopyNr", **options):
    field = {"name": name, "variable": "${%s}" % variable, "type": "String"}
    return step(name, "GetVariable", fields={"field": field}, **options)


def partitioned(name, method, field, count):
    schema = {"name": "parts", "partition": [{"id": f"P{number}"} for number in range(count)]}
    marker = mark(name, "Internal.Step.Partition.ID",
                  partitioning={"method": method, "schema_name": "parts", "field_name": field})
    return marker, {"partitionschemas": {"partitionschema": schema}}


def written(done):
    return {name: int(count) for name, count in re.findall(r" - (\S+) - Finished processing .*W=(\d+)", done.stderr)}


def java_hash(text):
    code = 0
    units = text.encode("utf-16-be")
    for index in range(0, len(units), 2):
        code = (code * 31 + int.from_bytes(units[index:index + 2], "big")) % 2 ** 32
    return code - 2 ** 32 if code >= 2 ** 31 else code


def test_text_is_partitioned_by_javas_hash_code(run_steps):
    words = ["north", "south", "华东", "Île-de-France", "😀", "polygenelubricants"]
    marker, info = partitioned("part", "ModPartitioner", "word", 5)
    done = run_steps([grid("in", {"word": "String"}, [[word] for word in words + [None]]), marker], info=info)
    assert dict(done.rows["part"]) == {word: f"P{abs(java_hash(word)) % 5}" for word in words} | {None: "P3"}


def test_mirror_gives_every_partition_every_row(run_steps):
    marker, info = partitioned("part", "Mirror", "", 2)
    assert run_steps([numbers("in", [1, 2]), marker], info=info).rows["part"] == [
        [1, "P0"], [2, "P0"], [1, "P1"], [2, "P1"]]


def test_rows_stay_in_their_partition_and_are_repartitioned_by_another_field(run_steps):
    first, info = partitioned("first", "ModPartitioner", "a", 2)
    same, _ = partitioned("same", "ModPartitioner", "a", 2)
    other, _ = partitioned("other", "ModPartitioner", "b", 2)
    rows = [[a, b] for a in (-1, 2) for b in (3, 4)]
    done = run_steps([grid("in", {"a": "Integer", "b": "Integer"}, rows), first, same, other], info=info)
    assert sorted(done.rows["other"]) == [[a, b, f"P{a % 2}", f"P{a % 2}", f"P{b % 2}"] for a, b in rows]


def test_unknown_partitioning_field_is_refused(run_steps):
    marker, info = partitioned("part", "ModPartitioner", "m", 2)
    done = run_steps([numbers("in", [1]), marker], info=info, expect=1)
    assert "partitioning for step 'part': there is no field 'm'" in done.stderr


@pytest.mark.parametrize("seed", range(8))
def test_random_chains_of_copies_deal_as_row_by_row(run_steps, seed):
    dice = random.Random(seed)
    copies = [dice.randint(1, 4) for _ in range(2)]
    steps = [numbers("in", range(100))] + [mark(f"s{i}", copies=count) for i, count in enumerate(copies)]
    first, second = copies
    expected = [[n, str(n % first), str(n % first if first == second else n // first % second)] for n in range(100)]
    for size in (1, 3, dice.randint(4, 200)):
        assert sorted(run_steps(steps, "--batch-size", size).rows["s1"]) == expected


def test_duplicate_hops_carry_rows_once(run_steps):
    done = run_steps([numbers("in", [1, 2]) | {"distribute": False}, step("out", "Dummy")], hops=[("in", "out")] * 2)
    assert done.rows["out"] == [[1], [2]]


def test_copies_take_a_variable(run_steps):
    done = run_steps([numbers("in", range(4)), mark("copy", copies="${N}")], "--var", "N=2")
    assert done.rows["copy"] == [[0, "0"], [2, "0"], [1, "1"], [3, "1"]]


def test_split_and_rejoin_finishes_within_little_memory(lather, tmp_path):
    steps = [generator("in", 500_000, distribute=False), step("a", "Dummy"), step("b", "Dummy"),
             step("both", "Append", head_name="a", tail_name="b")]
    (tmp_path / "t.ktr").write_text(transformation(steps, [("in", "a"), ("in", "b"), ("a", "both"), ("b", "both")]))
    assert written(lather("run", "t.ktr", "--memory", "8M"))["both.0"] == 1_000_000


@pytest.mark.parametrize("seed", range(10))
def test_random_rejoining_graphs_never_hang_and_keep_order(run_steps, seed):
    dice = random.Random(seed)
    steps, hops, rows = [numbers("s0", range(40)) | {"distribute": False}], [], {"s0": list(range(40))}
    for index in range(1, 7):
        name, sources = f"s{index}", dice.sample(sorted(rows), min(len(rows), dice.randint(1, 3)))
        listed = {"step": [{"name": source} for source in sources]}
        steps.append(step(name, "PrioritizeStreams", steps=listed, distribute=False))
        hops += [(source, name) for source in sources]
        rows[name] = [n for source in sources for n in rows[source]]
    done = run_steps(steps, "--batch-size", dice.choice([1, 3]), "--memory", "1K", hops=hops)
    assert {name: [n for n, in captured] for name, captured in done.rows.items()} == rows


def test_safe_mode_also_compares_names(run_steps):
    steps = [numbers("a", [1]), grid("b", {"m": "Integer"}, [[2]]), step("both", "Dummy")]
    hops = [("a", "both"), ("b", "both")]
    assert sorted(run_steps(steps, hops=hops).rows["both"]) == [[1], [2]]
    assert "field 1 is 'n' against 'm'" in run_steps(steps, "--safe-mode", hops=hops, expect=1).stderr


def with_error_hop(values, **limits):
    steps = [grid("in", {"v": "String"}, [[value] for value in values]), to_integer("convert", "v"),
             step("bad", "Dummy")]
    error = {"source_step": "convert", "target_step": "bad", "is_enabled": True, **limits}
    return {"steps": steps, "step_error_handling": {"error": error}}


@pytest.mark.parametrize("size", [1, 3, 100])
@pytest.mark.parametrize("values, least, fails", [
    ("x111111111", 10, False), ("x111111111", 5, True), ("x111111111", 11, False),
    ("111111111x", 0, False), ("x111111111", 0, True), ("11111111xx", 10, True)])
def test_share_of_rejected_rows_is_judged_row_by_row(run_steps, values, least, fails, size):
    layout = with_error_hop(values, max_pct_errors=10, min_pct_rows=least)
    done = run_steps(layout.pop("steps"), "--batch-size", size, expect=int(fails), **layout)
    assert ("the error hop allows 10%" in done.stderr) == fails


@pytest.mark.parametrize("size", [1, 3, 100])
def test_bad_value_names_step_row_field_and_value_after_the_rows_before_it(run_steps, size):
    done = run_steps(with_error_hop("1234x6")["steps"][:2], "--batch-size", size, expect=1)
    assert re.search(r"test.ktr:\d+: step 'convert': row 5: field 'v': .*'x'", done.stderr)
    assert done.rows["convert"] == [[1], [2], [3], [4]]


def test_small_streams_merge_in_the_order_of_their_hops(run_steps):
    detour = [step(f"detour {number}", "Dummy") for number in range(5)]
    way = ["first", *(each["name"] for each in detour), "merge"]
    done = run_steps([numbers("first", [1, 2]), *detour, numbers("second", [3, 4]), step("merge", "Dummy")],
                     hops=[*zip(way, way[1:]), ("second", "merge")])
    assert done.rows["merge"] == [[1], [2], [3], [4]]
