"""Seeded random queries against reference SQL that works in another way: one view with every join, and for each
measure a subquery over its own table. The time grains of the reference are computed here, and stored."""
import random
from datetime import datetime, timedelta
from decimal import Decimal

import pytest

from support.gateway import gateway_on, source_for
from support.meta_service import Service, group, where

MODEL = """
table: orders
joins:
  - {name: customer, table: customers, on: {customer_id: id}, cardinality: many_to_one}
  - {name: region, from: customer, table: regions, on: {region_id: id}, cardinality: many_to_one}
  - {name: item, table: items, on: {id: order_id}, cardinality: one_to_many}
  - {name: product, from: item, sql: SELECT * FROM products, on: {product_id: id}, cardinality: many_to_one}
  - {name: payment, table: payments, on: {id: order_id}, cardinality: one_to_many}
fields:
  - status
  - freight
  - placed
  - customer.tier
  - {name: region, column: region.name}
  - item.quantity
  - product.kind
  - payment.method
  - {name: amount, sql: "${quantity} * ${item.price}", type: "decimal(12, 2)"}
  - {name: mass, sql: "${quantity} * ${product.weight}", type: integer}
measures:
  - {name: orders, aggregate: count}
  - {name: total_freight, aggregate: sum, field: freight}
  - {name: open_freight, aggregate: sum, field: freight, where: "${status} = 'a'"}
  - {name: card_freight, aggregate: sum, field: freight, where: "${method} = 'a'"}
  - {name: bulk_orders, aggregate: count, where: "${quantity} > 2"}
  - {name: latest, aggregate: max, field: placed}
  - {name: customers, aggregate: count, from: customer}
  - {name: credit, aggregate: sum, field: customer.credit}
  - {name: mean_credit, aggregate: average, field: customer.credit}
  - {name: regions, aggregate: count, field: region}
  - {name: revenue, aggregate: sum, field: amount}
  - {name: total_mass, aggregate: sum, field: mass}
  - {name: quantities, aggregate: count_distinct, field: quantity}
  - {name: weights, aggregate: sum, field: product.weight}
  - {name: first_kind, aggregate: min, field: kind}
  - {name: paid, aggregate: sum, field: payment.amount}
  - {name: paid_share, aggregate: ratio, numerator: paid, denominator: revenue}
"""
WIDE = """CREATE VIEW wide AS SELECT o.*, o.id AS orders_id, c.id AS customers_id, r.id AS regions_id, i.id AS items_id,
  p.id AS products_id, y.id AS payments_id, c.tier, r.name AS region, i.quantity, p.kind, y.method,
  ROUND(i.quantity * i.price, 2) AS amount, i.quantity * p.weight AS mass
FROM orders o LEFT JOIN customers c ON c.id = o.customer_id LEFT JOIN regions r ON r.id = c.region_id
  LEFT JOIN items i ON i.order_id = o.id LEFT JOIN products p ON p.id = i.product_id
  LEFT JOIN payments y ON y.order_id = o.id;"""
MEASURES = {
    "orders": ("COUNT(*)", "orders", ""), "total_freight": ("ROUND(SUM(freight), 2)", "orders", ""),
    "open_freight": ("ROUND(SUM(freight), 2)", "orders", "AND status = 'a'"),
    "card_freight": ("ROUND(SUM(freight), 2)", "orders", "AND method = 'a'"),
    "bulk_orders": ("COUNT(*)", "orders", "AND quantity > 2"), "latest": ("MAX(h.placed)", "orders", ""),
    "customers": ("COUNT(*)", "customers", ""), "credit": ("SUM(credit)", "customers", ""),
    "mean_credit": ("AVG(credit * 1e0)", "customers", ""), "regions": ("COUNT(name)", "regions", ""),
    "revenue": ("ROUND(SUM(quantity * price), 2)", "items", ""),
    "total_mass": ("SUM(quantity * (SELECT weight FROM products p WHERE p.id = product_id))", "items", ""),
    "quantities": ("COUNT(DISTINCT quantity)", "items", ""), "weights": ("SUM(weight)", "products", ""),
    "first_kind": ("MIN(kind)", "products", ""), "paid": ("ROUND(SUM(amount), 2)", "payments", ""),
}
GRAINS = {
    "year": lambda time: time.date().replace(month=1, day=1),
    "quarter": lambda time: time.date().replace(month=(time.month - 1) // 3 * 3 + 1, day=1),
    "month": lambda time: time.date().replace(day=1), "week": lambda time: time.date() - timedelta(time.weekday()),
    "day": lambda time: time.date(), "hour": lambda time: time.replace(minute=0, second=0),
    "minute": lambda time: time.replace(second=0),
}
WORDS, NUMBERS = ["a", "b", "ab", "c"], [0, 1, 2, 3, 7, 20]
FIELDS = dict.fromkeys(["status", "tier", "region", "kind", "method"], WORDS)
FIELDS |= {"quantity": NUMBERS, "mass": NUMBERS, "freight": ["0.10", "4.5", "20"], "amount": ["0.30", "9", "25.5"],
           "placed": ["2023-12-31 23:59:59", "2024-03-01 00:00:00"], "placed__month": ["2024-01-01", "2024-04-01"]}
MANY = dict.fromkeys(["quantity", "kind", "amount", "mass"], "items_id") | {"method": "payments_id"}
RELATIONS = {"EQ": "=", "NE": "<>", "LT": "<", "LE": "<=", "GT": ">", "GE": ">="}


def literal(value):
    return "NULL" if value is None else str(value) if str(value).replace(".", "").isdigit() else f"'{value}'"


def tables(chance, time_type):
    def maybe(values):
        return None if chance.random() < 0.12 else chance.choice(values)

    def placed():
        time = maybe([datetime(2023, 12, 31, 23, 59, 59) + timedelta(seconds=n ** 4 * 307) for n in range(19)])
        return [time] + [time and grain(time) for grain in GRAINS.values()]

    def table(name, columns, rows, make):
        values = ", ".join(f"({', '.join(map(literal, [n, *make()]))})" for n in range(rows))
        return f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, {columns}); INSERT INTO {name} VALUES {values};\n"
    money = ["0.10", "0.20", "4.50", "19.99"]
    grains = ", ".join(f"placed__{name} {time_type if name in ('hour', 'minute') else 'DATE'}" for name in GRAINS)
    return "".join([
        table("regions", "name VARCHAR(5)", 4, lambda: [maybe(WORDS)]),
        table("customers", "region_id INTEGER, tier VARCHAR(5), credit INTEGER", 9,
              lambda: [maybe(range(5)), maybe(WORDS), maybe(NUMBERS)]),
        table("orders", f"customer_id INTEGER, status VARCHAR(5), freight DECIMAL(8, 2), placed {time_type}, {grains}",
              24, lambda: [maybe(range(10)), maybe(WORDS), maybe(money), *placed()]),
        table("products", "kind VARCHAR(5), weight INTEGER", 6, lambda: [maybe(WORDS), maybe(NUMBERS)]),
        table("items", "order_id INTEGER, product_id INTEGER, quantity INTEGER, price DECIMAL(8, 2)", 45,
              lambda: [maybe(range(21)), maybe(range(7)), maybe(NUMBERS), maybe(money)]),
        table("payments", "order_id INTEGER, method VARCHAR(5), amount DECIMAL(8, 2)", 30,
              lambda: [maybe(range(3, 26)), maybe(WORDS), maybe(money)]), WIDE])


def random_filter(chance, choices, depth=0):
    """Gives the descriptor, and the same as SQL."""
    negated = chance.random() < 0.3
    if depth < 2 and chance.random() < 0.3:
        operator = chance.choice(["AND", "OR"])
        parts, texts = zip(*[random_filter(chance, choices, depth + 1) for _ in range(2)])
        return group(operator, *parts, negated=negated), f"{'NOT' * negated} ({f' {operator} '.join(texts)})"
    name = chance.choice(list(choices))
    low, high = chance.choices(choices[name], k=2)
    forms = {operator: ([low], f"{sign} {literal(low)}") for operator, sign in RELATIONS.items()}
    forms |= {"IS_NULL": ([], "IS NULL"), "IN": ([low, high], f"IN ({literal(low)}, {literal(high)})"),
              "BETWEEN": ([low, high], f"BETWEEN {literal(low)} AND {literal(high)}")}
    if choices[name] is WORDS:
        forms |= {"STARTS_WITH": ([low], f"LIKE '{low}%'"), "CONTAINS": ([low], f"LIKE '%{low}%'")}
    operator = chance.choice(list(forms))
    values, sql = forms[operator]
    return where(name, operator, *values, negated=negated), f"{'NOT' * negated} ({name} {sql})"


def reference(fields, measures, rows, having):
    if not measures:
        keys = sorted({"orders_id"} | {MANY[name] for name in fields if name in MANY})
        return f"SELECT {', '.join(fields)} FROM wide WHERE {rows} GROUP BY {', '.join(keys + fields)}"
    in_group = "".join(f" AND (w.{name} = g.{name} OR w.{name} IS NULL AND g.{name} IS NULL)" for name in fields)

    def value(name):
        if name == "paid_share":
            return f"{value('paid')} * 1e0 / NULLIF({value('revenue')}, 0)"
        aggregate, table, extra = MEASURES[name]
        return (f"(SELECT {aggregate} FROM {table} h "
                f"WHERE h.id IN (SELECT {table}_id FROM wide w WHERE {rows} {in_group} {extra}))")
    groups = f"SELECT DISTINCT {', '.join(fields)} FROM wide WHERE {rows}" if fields else "SELECT 1 AS everything"
    values = [f"{value(name)} AS {name}" for name in sorted({*measures, "orders", "revenue"})]
    return (f"SELECT {', '.join(fields + measures)} FROM (SELECT {', '.join(fields + values)} FROM ({groups}) g) a "
            f"WHERE {having}")


def typed(text):
    """Orders as the service does, with null first."""
    if text in (None, "NULL"):
        return (0, "")
    return (1, round(Decimal(text), 7) if text.replace(".", "").isdigit() else text.replace("T", " "))


def check_random_queries(database, service, chance):
    filled = 0
    for _ in range(120):
        measures = chance.sample([*MEASURES, "paid_share"], chance.choice([0, 1, 2, 3, 5]))
        fields = chance.sample(sorted({*FIELDS, f"placed__{chance.choice(list(GRAINS))}"}),
                               chance.randint(0 if measures else 1, 3))
        filters = [random_filter(chance, FIELDS) for _ in range(chance.choice([0, 1, 1, 2]))]
        on_measures = {"orders": NUMBERS, "revenue": FIELDS["amount"]}
        having = [random_filter(chance, on_measures)] if measures and chance.random() < 0.3 else []
        sql = reference(fields, measures, *(" AND ".join(["1 = 1"] + [text for _, text in part])
                                            for part in (filters, having)))
        expected = sorted([typed(text) for text in line.split("|")] for line in database.lines(sql))
        names, descending, limit = fields + measures, chance.random() < 0.5, chance.choice([None, None, 3])
        found = service.rows("shop", " ".join(names), *[each for each, _ in filters + having], limit=limit,
                             sort=" ".join("-" * descending + name for name in names))
        assert [list(map(typed, row)) for row in found] == (expected[::-1] if descending else expected)[:limit], sql
        filled += len(found) > 1
    assert filled > 50


@pytest.mark.parametrize("kind, odbc", [("sqlite", False), ("postgres", False), ("mysql", False), ("postgres", True)])
def test_random_queries_agree_with_plain_sql(request, tmp_path, kind, odbc):
    database, chance = request.getfixturevalue(kind), random.Random(f"{kind} {odbc}")
    database.sql(tables(chance, "TIMESTAMP" if kind == "postgres" else "DATETIME"))
    if kind == "postgres":
        database.sql("ALTER ROLE CURRENT_USER SET jit = off")  # it would compile each reference query
    with gateway_on(tmp_path, models={"shop": MODEL}, source=source_for(database, odbc)) as gateway:
        check_random_queries(database, Service(gateway), chance)
