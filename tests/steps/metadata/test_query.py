import threading

import pytest

from support.ktr import grid, step

KINDS = grid("in", {"kind": "String"}, [["metal"], ["glass"], [None], ["wood"], ["metal"], ["x' or '1'='1"]])
METAL = [["metal", "nail"], ["metal", "螺丝"]]


def lookup(server, **options):
    return step("find", "MetadataQuery",
                **dict(url=server.url, id="ITEMS", select="NAME", where="KIND = :kind", sort="ID") | options)


@pytest.mark.parametrize("batch_size", [1, 3, 1000])
@pytest.mark.parametrize("options", [{}, {"cache_size": 0}, {"cache_size": 1}, {"page_size": 1}])
def test_inner_and_outer(shop, run_steps, batch_size, options):
    done = run_steps([KINDS | {"distribute": False}, lookup(shop, **options),
                      lookup(shop, join="outer", **options) | {"name": "outer"}],
                     "--batch-size", batch_size, hops=[("in", "find"), ("in", "outer")])
    assert done.rows["find"] == [*METAL, ["wood", "plank"], *METAL]
    assert done.rows["outer"] == [*METAL, ["glass", None], [None, None], ["wood", "plank"], *METAL,
                                  ["x' or '1'='1", None]]


def test_a_value_is_asked_for_once_and_calls_overlap(relay, run_steps):
    both = threading.Barrier(2)

    def wait_for_the_other(request, forward):
        if b">metal<" in request.body or b">wood<" in request.body:
            both.wait(30)
        return forward(request)

    server = relay(wait_for_the_other)
    done = run_steps([grid("in", {"kind": "String"}, [["metal"], ["wood"]] * 1500), lookup(server)])
    assert done.rows["find"] == [*METAL, ["wood", "plank"]] * 1500
    assert len(server.requests) == 3


def test_typed_values(shop, run_steps):
    source = grid("in", {"from day": ("Date", "dd.MM.yyyy"), "most": "BigNumber"}, [["01.06.2021", "12.5"]])
    done = run_steps([source, lookup(shop, where='SINCE >= :"from day" and PRICE <= :most')])
    assert [row[2] for row in done.rows["find"]] == ["plank"]


def test_a_refused_value_fails_its_row(shop, run_steps):
    steps = [grid("in", {"id": "String"}, [["1"], ["one"], ["2"]]), lookup(shop, where="ID = :id")]
    done = run_steps([*steps, step("bad", "Dummy")], errors=[("find", "bad")])
    assert done.rows["find"] == [["1", "nail"], ["2", "plank"]]
    assert [(row[0], "'one'" in row[2]) for row in done.rows["bad"]] == [("one", True)]
    assert "row 2: filter on 'ID': 'one'" in run_steps(steps, "--batch-size", 1, expect=1).stderr


@pytest.mark.parametrize("where, nearest", [("KIND = :knid", "kind"), ("KNID = :kind", "KIND")])
def test_a_mistyped_name_fails_even_with_no_rows(shop, run_steps, where, nearest):
    done = run_steps([grid("in", {"kind": "String"}, []), lookup(shop, where=where)], expect=1)
    assert f"'{nearest}'" in done.stderr.split("did you mean")[1]
