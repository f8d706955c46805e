"""Random tables for the steps that sort, group and join, and Kettle's order in plain Python."""
import random

import pytest

from support.ktr import grid, step

WORDS = ["a", "A", "ab", "aB", "b", "é", "É", "李", "\uff21", "\U0001f600", "a b", "z" * 30, "z" * 30 + "y", "x" * 300]
SPILLING = ("--memory", "16K", "--batch-size", "20")

# Results must be the same in memory, in tiny batches and on disk.
in_every_mode = pytest.mark.parametrize("mode", [(), ("--batch-size", "1"), ("--batch-size", "3"), SPILLING],
                                        ids=["default", "single", "three", "spilling"])


def random_rows(seed, count, *makers):
    """Each maker is a list to choose from, or a function of the generator. One value in ten is null."""
    chance = random.Random(seed)
    return [[None if chance.random() < 0.1 else maker(chance) if callable(maker) else chance.choice(maker)
             for maker in makers] + [number] for number in range(count)]


def order_of(value, ignore_case=False):
    if isinstance(value, str):
        value = (value.lower() if ignore_case else value).encode("utf-16-be")
    return (value is not None, value)


def ordered(rows, *columns):
    return sorted(rows, key=lambda row: [order_of(row[column]) for column in columns])


def named(*names):
    return {"field": [{"name": name} for name in names]}


def sort(name, *keys, **options):
    fields = [{"ascending": True} | ({"name": key} if isinstance(key, str) else key) for key in keys]
    return step(name, "SortRows", fields={"field": fields}, **options)


def column(name, kind, values):
    return grid(name, {"v": kind}, [[value] for value in values])


def output(done):
    return done.stdout + done.stderr
