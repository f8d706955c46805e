"""PostgreSQL and MariaDB behind the gateway."""
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.gateway import gateway_on, source_for
from support.meta_service import Service, fault, where

# SQL type, java.sql.Types code, a value.
COMMON = [("BIGINT", -5, "-9223372036854775808"), ("DECIMAL(38, 10)", None, "1234567890123456789012345678.0123456789"),
          ("DOUBLE PRECISION", 8, "0.1"), ("VARCHAR(7)", 12, "汉 \r\x01😀"), ("DATE", 91, "1582-10-10"),
          ("TIME(6)", 92, "23:59:59.999999"), ("BOOLEAN", None, "true")]
TYPES = {
    "postgres": COMMON + [("TIMESTAMP", 93, "2024-03-31T02:30:00.000001"), ("BYTEA", None, "AP8="),
                          ("TIMESTAMPTZ", 2014, "2024-01-31T10:00:00Z"), ("REAL", 7, "0.1"),
                          ("UUID", None, "123e4567-e89b-12d3-a456-426614174000")],
    "mysql": COMMON + [("DATETIME(6)", 93, "2024-03-31T02:30:00.000001"), ("VARBINARY(5)", -3, "AP8="),
                       ("BIGINT UNSIGNED", 3, "18446744073709551615"), ("FLOAT", 7, "0.1")],
}


@pytest.fixture(params=["postgres", "mysql"])
def server(request):
    return request.getfixturevalue(request.param)


def test_types_keys_and_values_are_exact(tmp_path, server):
    types, codes, values = zip(*TYPES[server.kind])
    server.sql(f"CREATE TABLE kinds ({', '.join(f'c{n} {name}' for n, name in enumerate(types))}, PRIMARY KEY (c0))")
    with gateway_on(tmp_path, source=source_for(server)) as gateway:
        service = Service(gateway)
        fields = service.loadFields("kinds")
        assert [code and field.dataType for code, field in zip(codes, fields)] == list(codes)
        assert [(field.primaryKey, field.nullable) for field in fields[:2]] == [(True, False), (False, True)]
        assert (fields[1].precision, fields[1].scale, fields[3].precision, fields[5].scale) == (38, 10, 7, 6)
        rows = [list(values), ["0"] + [None] * (len(values) - 1)]
        service.write("kinds", rows)
        service.write("kinds", rows, "UPSERT")
        assert service.rows("kinds", sort="c0") == rows
        for n, value in enumerate(values):
            assert service.rows("kinds", "", where(f"c{n}", "EQ", value)) == rows[:1], types[n]
        assert service.rows("kinds", "c0", where("c1", "EQ", values[1][:-1])) == []
        for column, value in [("c1", "0.00000000001"), ("c5", "10:00:00.0000001")]:
            with fault("BAD_REQUEST", "lose digits"):
                service.write("kinds", [[1, value]], columns=f"c0 {column}")
        result = service.write("kinds", [[1], [0], [2]], columns="c0", skipBadRows=True)
        assert (result.written, [bad.row for bad in result.badRow]) == (2, [1])


def test_many_clients_share_few_connections_and_cut_ones_are_replaced(tmp_path, server):
    server.sql(f"CREATE TABLE numbers (n INTEGER); INSERT INTO numbers VALUES {', '.join(f'({n})' for n in range(32))}")
    with gateway_on(tmp_path, source=source_for(server) | {"connections": 3}) as gateway:
        service = Service(gateway)
        for _ in range(2):
            with ThreadPoolExecutor(32) as pool:
                found = pool.map(lambda n: service.column("numbers", "n", where("n", "EQ", n)), range(32))
                assert list(found) == [[str(n)] for n in range(32)]
            server.cut_connections()
