import itertools

import pytest

from support.keyed import WORDS, column, in_every_mode, named, order_of, ordered, output, random_rows, sort
from support.ktr import grid, step

FIELDS = {"k": "Integer", "s": "String", "n": "Integer"}


def table(seed, count, skew=0.1):
    return ordered(random_rows(seed, count, lambda r: 7 if r.random() < skew else r.randrange(count), WORDS), 0)


def merge(run_steps, tables, merging, *arguments, expect=0):
    sources = [rows if isinstance(rows, dict) else grid(name, FIELDS, rows) for name, rows in zip("abc", tables)]
    return run_steps([*sources, merging], *arguments, hops=[(name, "merge") for name in "abc"[:len(tables)]],
                     expect=expect)


def groups_by_key(tables):
    for key in sorted({row[0] for rows in tables for row in rows}, key=order_of):
        yield [[row for row in rows if row[0] == key] for rows in tables]


def merge_join(kind="INNER", key="k"):
    return step("merge", "MergeJoin", join_type=kind, step1="a", step2="b", keys_1={"key": key}, keys_2={"key": key})


def multiway(kind, count=3):
    return step("merge", "MultiwayMergeJoin", join_type=kind, number_input=count, keys={"key": ["k"] * count},
                **{f"step{index}": "abc"[index] for index in range(count)})


def merge_rows():
    return step("merge", "MergeRows", reference="a", compare="b", flag_field="flag", keys={"key": "k"},
                values={"value": "s"})


def sorted_merge(ascending=True):
    return step("merge", "SortedMerge", fields={"field": {"name": "k", "ascending": ascending}})


@in_every_mode
@pytest.mark.parametrize("kind, required", [("INNER", [0, 1]), ("LEFT OUTER", [0]), ("RIGHT OUTER", [1]),
                                            ("FULL OUTER", [])])
def test_merge_join(run_steps, mode, kind, required):
    tables = [table(1, 300), table(2, 400)]
    assert merge(run_steps, tables, merge_join(kind), *mode).rows["merge"] == [
        left + right for groups in groups_by_key(tables) if all(groups[side] for side in required)
        for left, right in itertools.product(*(rows or [[None] * 3] for rows in groups))]


@in_every_mode
@pytest.mark.parametrize("kind", ["INNER", "FULL OUTER"])
def test_multiway_changes_the_first_stream_fastest(run_steps, mode, kind):
    tables = [table(3, 60), table(4, 80), table(5, 100)]
    assert merge(run_steps, tables, multiway(kind), *mode).rows["merge"] == [
        a + b + c for groups in groups_by_key(tables) if kind != "INNER" or all(groups)
        for c, b, a in itertools.product(*(rows or [[None] * 3] for rows in reversed(groups)))]


def test_multiway_leaves_out_a_disabled_hop(run_steps, lather, tmp_path):
    merge(run_steps, [[[1, name, 0]] for name in "abc"], multiway("INNER"))
    file = tmp_path / "test.ktr"
    file.write_text(file.read_text().replace("<enabled>Y", "<enabled>N", 1))
    lather("run", file, "--capture", "rows.json")
    assert '[1,"b",0,1,"c",0]' in (tmp_path / "rows.json").read_text().replace(" ", "")


@in_every_mode
def test_merge_rows(run_steps, mode):
    tables = [table(6, 500), table(7, 500)]
    assert merge(run_steps, tables, merge_rows(), *mode).rows["merge"] == [
        old + ["deleted"] if not new else new + ["new" if not old else "identical" if old[1] == new[1] else "changed"]
        for groups in groups_by_key(tables) for old, new in itertools.zip_longest(*groups)]


def test_merge_rows_refuses_fields_in_another_order(run_steps):
    swapped = grid("b", {"n": "Integer", "s": "String", "k": "Integer"}, [])
    assert "field 1 is 'k' against 'n'" in output(merge(run_steps, [[], swapped], merge_rows(), expect=None))


@pytest.mark.parametrize("ascending", [True, False])
def test_sorted_merge_gives_one_order_at_any_batch_size(run_steps, ascending):
    tables = [table(seed, 200)[::1 if ascending else -1] for seed in (8, 9, 10)]
    merged, *others = (merge(run_steps, tables, sorted_merge(ascending), "--batch-size", size).rows["merge"]
                       for size in (4096, 1, 3))
    assert others == [merged, merged]
    assert sorted(map(str, merged)) == sorted(map(str, sum(tables, [])))
    assert [row[0] for row in merged] == sorted((row[0] for row in merged), key=order_of, reverse=not ascending)


@pytest.mark.parametrize("size", [1, 4096])
@pytest.mark.parametrize("merging", [merge_join(), multiway("INNER", 2), merge_rows(), sorted_merge()])
def test_a_key_out_of_order_stops_the_run_even_after_the_other_stream_ended(run_steps, merging, size):
    tables = [[[1, "x", 0]], [[key, "y", 0] for key in (5, 9, 1)]]
    message = output(merge(run_steps, tables, merging, "--batch-size", size, expect=1))
    assert "the rows from 'b' are not sorted on 'k' (ascending): row 3 has 1, after 9" in message


@pytest.mark.parametrize("merging", [merge_join() | {"step2": "a"}, merge_rows() | {"compare": "a"}])
def test_one_step_cannot_be_both_sides(run_steps, merging):
    assert "'a' is named as two of the streams" in output(merge(run_steps, [[]], merging, expect=None))


def test_an_integer_meets_a_number_as_a_number(run_steps):
    tables = [column("a", "Integer", [1, 2]), column("b", "Number", [1.4, 2])]
    assert merge(run_steps, tables, merge_join(key="v")).rows["merge"] == [[2, 2.0]]


def test_keys_compare_as_the_sorts_left_them(run_steps):
    key = {"name": "v", "ascending": False, "case_sensitive": False}
    steps = [column("left", "String", ["a", "B"]), column("right", "String", ["A", "c", "b"]), sort("a", key),
             sort("b", key), merge_join(key="v")]
    done = run_steps(steps, hops=[("left", "a"), ("right", "b"), ("a", "merge"), ("b", "merge")])
    assert done.rows["merge"] == [["B", "b"], ["a", "A"]]


def test_sorted_merge_of_a_sorts_copies(run_steps):
    rows = random_rows(11, 500, range(50), WORDS)
    merging = step("merge", "SortedMerge", fields=named("k", "n"))
    done = run_steps([grid("in", FIELDS, rows), sort("sort", "k", "n", copies=3), merging])
    assert done.rows["merge"] == ordered(rows, 0)
