from support.ktr import grid, step
from support.one_step import texts


def switched(run_steps, source, cases, targets, **options):
    switch = step("switch", "SwitchCase", fieldname="s", **options,
                  cases={"case": [{"value": value, "target_step": target} for value, target in cases]})
    done = run_steps([source, switch, *(step(name, "Dummy") for name in targets)],
                     hops=[("in", "switch"), *(("switch", name) for name in targets)])
    return [[row[0] for row in done.rows[name]] for name in targets]


def test_cases_are_read_by_their_mask_and_compared_by_value(run_steps):
    source = grid("in", {"s": "BigNumber"}, [["1.5"], ["2"], [None]])
    assert switched(run_steps, source, [("1,50", "a")], ["a", "b"], default_target_step="b", case_value_format="0.00",
                    case_value_type="BigNumber", case_value_decimal=",", case_value_group=".") == [["1.5"], ["2", None]]


def test_a_row_goes_once_to_each_step_of_its_value(run_steps):
    cases = [("x", "a"), ("x", "a"), ("x", "b"), (None, "b")]
    assert switched(run_steps, texts("x", None, "y"), cases, ["a", "b"]) == [["x"], ["x", None]]


def test_the_first_contained_case_wins(run_steps):
    assert switched(run_steps, texts("ab", "b"), [("a", "a"), ("b", "b")], ["a", "b"],
                    use_contains=True) == [["ab"], ["b"]]


def test_a_default_step_with_no_hop_drops_its_rows(run_steps):
    assert switched(run_steps, texts("x", "y"), [("x", "a")], ["a"], default_target_step="gone") == [["x"]]
