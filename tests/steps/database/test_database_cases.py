"""The recorded cases that need a database, and those of jobs, which may."""
import pytest

from support.cases import CASES, case_names, check_outcome, run_case, settings_of
from support.database_servers import SQLite


@pytest.mark.parametrize("batch_size", ["1", "3", "4096"])
@pytest.mark.parametrize("name", case_names("db/", "differences/db", "jobs/"))
def test_case(name, batch_size, tmp_path, request):
    kind = settings_of(name).get("database")
    (tmp_path / "work").mkdir()
    database = request.getfixturevalue(kind) if kind in ("postgres", "mysql") else SQLite(tmp_path / "work/etl.sqlite")
    if (setup := CASES / name / "setup.sql").exists():
        database.sql(setup.read_text())
    expected = check_outcome(name, run_case(name, tmp_path, "--batch-size", batch_size, variables=database.variables()))
    for query, rows in expected.get("queries", {}).items():
        assert sorted(database.lines(query)) == sorted(rows)
