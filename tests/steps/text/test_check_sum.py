import hashlib
import zlib

import pytest

from support.ktr import grid, step
from support.one_step import added, texts


def check_sum(kind, **options):
    return step("tested", "CheckSum", checksumtype=kind, resultfieldName="sum", **options)


@pytest.mark.parametrize("kind, value, spelled", [
    ("Integer", "-12", "-12"), ("Number", "2", "2.0"), ("Number", "12000000", "1.2E7"), ("Number", "0.0001", "1.0E-4"),
    ("BigNumber", "1.25", "1.25"), ("BigNumber", "0.00000012", "1.2E-7"), ("Boolean", "Y", "true"),
    (("Date", "yyyy-MM-dd"), "2008-04-03", "Thu Apr 03 00:00:00 UTC 2008"),
    (("Timestamp", "yyyy-MM-dd HH:mm:ss.SSS"), "2008-04-03 10:20:30.120", "2008-04-03 10:20:30.12"),
    (("Timestamp", "yyyy-MM-dd"), "2008-04-03", "2008-04-03 00:00:00.0"), ("String", None, "null"),
])
def test_values_count_as_java_spells_them(run_steps, kind, value, spelled):
    assert added(run_steps, grid("in", {"v": kind}, [[value]]), check_sum("CRC32")) == [[zlib.crc32(spelled.encode())]]


def test_null_counts_as_nothing_in_new_files(run_steps):
    source = grid("in", {"a": "String", "b": "Integer", "c": "String"}, [["x", None, "y"]])
    tested = check_sum("SHA-256", resultType="hexadecimal", compatibilityMode=False, oldChecksumBehaviour=False,
                       fieldSeparatorString="|")
    assert added(run_steps, source, tested) == [[hashlib.sha256(b"x||y").hexdigest()]]


@pytest.mark.parametrize("method, spelled", [("BYTES", "2.0"), ("NATIVE_STRINGS", "2.0null"),
                                             ("PENTAHO_STRINGS", "2.00null")])
def test_evaluation_methods(run_steps, method, spelled):
    source = grid("in", {"n": ("Number", "0.00"), "s": "String"}, [["2", None]])
    assert added(run_steps, source, check_sum("ADLER32", evaluationMethod=method)) == [[zlib.adler32(spelled.encode())]]


def test_a_digest_in_decimal(run_steps):
    assert added(run_steps, texts("a"), check_sum("MD5", resultType="string")) == [
        ["-".join(map(str, hashlib.md5(b"a").digest()))]]


def test_the_hexadecimal_of_early_kettle(run_steps):
    """Java gave these. Their digests hold, in turn, stray bytes, a surrogate and a character beyond U+FFFF."""
    expected = {"0": "FDFD20FDFDFD65FD66FDFDFDFDFD64FD",
                "504": "FD37FD4DFD752B27FD236310FDFD",
                "561": "58FD74FD25FDFD36DB05FDFDFD"}
    rows = added(run_steps, texts(*expected), check_sum("MD5", resultType="hexadecimal"))
    assert [row[0] for row in rows] == list(expected.values())
