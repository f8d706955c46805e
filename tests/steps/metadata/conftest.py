import http.client
import sqlite3
from contextlib import ExitStack, closing
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from support.gateway import gateway_on
from support.loopback import HANG_UP, Reply, serving

SHOP = """
create table ITEMS (ID integer primary key, NAME varchar(5) not null, KIND varchar(10), PRICE decimal(6, 2),
                    SINCE date);
insert into ITEMS values (1, 'nail', 'metal', 0.10, '2020-01-31'), (2, 'plank', 'wood', 12.50, '2021-06-01'),
    (3, '螺丝', 'metal', 0.25, null), (4, 'it''s', null, null, '2024-02-29');
create table NUMBERS (N integer primary key);
with recursive counter(n) as (select 1 union all select n + 1 from counter where n < 1000)
insert into NUMBERS select n from counter;
create table WIDE (N integer, BODY text);
"""


@pytest.fixture
def shop(tmp_path):
    """The real service over a small SQLite database. `.rows(sql)` looks into the database."""
    def rows(sql):
        with closing(sqlite3.connect(tmp_path / "main.db")) as database:
            return database.execute(sql).fetchall()

    def restart():
        first.kill()
        servers.enter_context(gateway_on(tmp_path, port=first.port))

    with ExitStack() as servers:
        first = servers.enter_context(gateway_on(tmp_path, SHOP))
        yield SimpleNamespace(url=first.url, rows=rows, kill=first.kill, restart=restart)


@pytest.fixture
def relay(shop):
    """Starts a server in front of the service. `meddle(request, forward)` gives each answer."""
    def forward(request):
        with closing(http.client.HTTPConnection(urlsplit(shop.url).netloc)) as connection:
            connection.request("POST", request.path, request.body,
                               {name: request.headers[name] for name in ("Content-Type", "SOAPAction")})
            response = connection.getresponse()
            return Reply(response.read(), response.status, {"Content-Type": response.headers["Content-Type"]})

    with ExitStack() as servers:
        yield lambda meddle=lambda request, forward: forward(request): servers.enter_context(
            serving(lambda request: meddle(request, forward)))


@pytest.fixture
def lossy_relay(relay):
    """Every request reaches the service, but the first reply to each is lost."""
    seen = set()

    def lose_the_first_reply(request, forward):
        reply, is_new = forward(request), request.body not in seen
        seen.add(request.body)
        return HANG_UP if is_new else reply

    return relay(lose_the_first_reply)
