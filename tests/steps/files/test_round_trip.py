"""Random tables survive Text file output and CSV file input, and agree with Python's csv module."""
import csv
import random

import pytest

from support.text_files import csv_input, text_output

PIECES = ["a", "word ", "é", "北京", "😀", ",", ";", "|", "\t", '"', '""', "'", "\n", "\r\n", "\r", " ", "x" * 40]


def random_table(generator, width):
    def cell():
        repeats = 30_000 if generator.random() < 0.0003 else 1
        return "".join(generator.choices(PIECES, k=generator.choice([0, 1, 1, 2, 6]))) * repeats
    return [[f"row {number}", *(cell() for _ in range(width - 1))] for number in range(generator.choice([3, 2500]))]


@pytest.mark.parametrize("seed", range(12))
def test_round_trip(run_steps, tmp_path, seed):
    generator = random.Random(seed)
    fields = {f"field{number}": "String" for number in range(generator.randint(2, 6))}
    table = random_table(generator, len(fields))
    with open(tmp_path / "in.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, quoting=generator.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])).writerows([fields, *table])
    layout = {"separator": [",", "\t", "||", "；", "<;>", "|"][seed % 6], "enclosure": ['"', "'", "«", "'\""][seed % 4],
              "encoding": generator.choice(["UTF-8", "UTF-16", "GB18030"])}
    batches = ("--batch-size", generator.choice([3, 4096]))

    def texts(done):
        return [[cell or "" for cell in row] for row in done.rows["read"]]

    write = text_output(**layout, format=generator.choice(["UNIX", "DOS", "CR"]), enclosure_forced=seed % 5 == 0)
    assert texts(run_steps([csv_input(fields), write], *batches)) == table
    assert texts(run_steps([csv_input(fields, filename="out.csv", **layout)], *batches)) == table
