import itertools

import pytest

from support.keyed import WORDS, in_every_mode, named, ordered, random_rows
from support.ktr import grid, step

ROWS = ordered(random_rows(6, 600, lambda r: r.choice([5, r.randrange(200)]), WORDS), 0)


@in_every_mode
@pytest.mark.parametrize("keys", [[], ["k"]])
@pytest.mark.parametrize("offsets", [[1], [-1], [0, 2, -3, 40, -100], [2**31 - 1, 1 - 2**31]])
def test_fetches_from_within_the_group(run_steps, mode, keys, offsets):
    fields = [{"aggregate": f"at {offset}", "subject": "s", "type": "LAG" if offset < 0 else "LEAD",
               "valuefield": abs(offset)} for offset in offsets]
    steps = [grid("in", {"k": "Integer", "s": "String", "n": "Integer"}, ROWS),
             step("peek", "AnalyticQuery", group=named(*keys), fields={"field": fields})]
    groups = [list(members) for _, members in itertools.groupby(ROWS, lambda row: row[:len(keys)])]
    assert run_steps(steps, *mode).rows["peek"] == [
        row + [members[index + offset][1] if 0 <= index + offset < len(members) else None for offset in offsets]
        for members in groups for index, row in enumerate(members)]
