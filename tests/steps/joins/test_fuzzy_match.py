import random

import pytest

from support.ktr import grid, step
from support.one_step import texts

NAMES = ["Martha", "Smith", "Smyth", "MARTIN"]


def matched(run_steps, algorithm, *values, names=NAMES, expect=0, **options):
    known = grid("known", {"name": "String", "id": "Integer"}, [[name, place] for place, name in enumerate(names)])
    tested = step("tested", "FuzzyMatch", algorithm=algorithm, lookupfield="name", mainstreamfield="s",
                  outputmatchfield="match", outputvaluefield="measure", lookup={"value": {"name": "id"}},
                  **{"from": "known", "closervalue": True} | options)
    done = run_steps([texts(*values), known, tested], hops=[("in", "tested"), ("known", "tested")], expect=expect)
    return [row[1:] for row in done.rows["tested"]] if expect == 0 else done.stdout + done.stderr


@pytest.mark.parametrize("algorithm, value, options, expected", [
    ("levenshtein", "smeth", {}, ["Smith", 1, 1]),
    ("levenshtein", "smith", {"caseSensitive": True}, ["Smith", 1, 1]),
    ("levenshtein", "Smith", {"minimalValue": 1}, ["Smyth", 1, 2]),
    ("levenshtein", "Marhta", {"maximalValue": 1}, [None, None, None]),
    ("dameraulevenshtein", "Marhta", {"maximalValue": 1}, ["Martha", 1, 0]),
    ("needlemanwunsch", "martins", {"caseSensitive": True}, ["MARTIN", 1, 3]),
    ("jaro", "marhta", {}, ["Martha", pytest.approx(17 / 18), 0]),
    ("jarowinkler", "Martins", {}, ["MARTIN", 0.9714285714285714, 3]),
    ("jarowinkler", "Martins", {"minimalValue": "0.98"}, [None, None, None]),
    ("pairsimilarity", "mart in", {}, ["MARTIN", pytest.approx(8 / 9), 3]),
    ("soundex", "Schmidt", {}, ["Smyth", "S530", 2]),
    ("refinedsoundex", "Marten", {}, ["MARTIN", "M809608", 3]),
    ("metaphone", "Smithe", {"closervalue": False}, ["Smyth", 2]),
    ("doublemataphone", "Marthe", {}, ["Martha", "MR0", 0]),
    ("levenshtein", "Smeth", {"closervalue": False, "maximalValue": 1, "separator": "|"}, ["Smith|Smyth"]),
    ("jaro", "Smeth", {"closervalue": False, "minimalValue": "0.8", "separator": "|"}, ["Smith|Smyth"]),
])
def test_algorithms(run_steps, algorithm, value, options, expected):
    assert matched(run_steps, algorithm, value, None, **options) == [expected, [None] * len(expected)]


@pytest.mark.parametrize("algorithm, best", [("levenshtein", min), ("jaro", max), ("jarowinkler", max),
                                             ("pairsimilarity", max)])
def test_skipping_unlikely_values_never_misses_the_closest(run_steps, algorithm, best):
    chance = random.Random(3)
    words = ["".join(chance.choices("abcde北", k=chance.randint(2, 7))) for _ in range(70)]
    names, values = words[:10], words[10:]
    one_by_one = zip(*(matched(run_steps, algorithm, *values, names=[name]) for name in names))
    expected = [best((row[1] for row in rows if row[1] is not None), default=None) for rows in one_by_one]
    assert [row[1] for row in matched(run_steps, algorithm, *values, names=names)] == expected


def test_an_empty_lookup_stream_matches_nothing(run_steps):
    assert matched(run_steps, "levenshtein", "a", names=[]) == [[None, None, None]]


def test_soundex_names_the_value_that_it_cannot_code(run_steps):
    assert "'Müller' has no Soundex code" in matched(run_steps, "soundex", "Müller", expect=1)
