"""The fixtures `postgres`, `mysql` and `sqlite` each give an empty database, and `database` gives all three in turn.

A server starts when a test first needs it, once for each pytest process.
"""
from contextlib import closing

import pytest

from support.database_servers import MariaDB, Postgres, SQLite


@pytest.fixture(scope="session")
def postgres_server():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture(scope="session")
def mysql_server():
    with closing(MariaDB()) as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    return postgres_server.reset()


@pytest.fixture
def mysql(mysql_server):
    return mysql_server.reset()


@pytest.fixture
def sqlite(tmp_path):
    return SQLite(tmp_path / "etl.sqlite")


@pytest.fixture(params=["postgres", "mysql", "sqlite"])
def database(request):
    return request.getfixturevalue(request.param)
