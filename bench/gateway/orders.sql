-- :rows made-up orders, the same on every run, with nulls, Chinese, and text that CSV and XML must escape.
create table ORDERS (
    ID integer primary key,
    CUSTOMER varchar(40) not null,
    CITY varchar(20) not null,
    NOTE varchar(100),
    QUANTITY integer not null,
    PRICE decimal(10, 2) not null,
    WEIGHT double,
    ORDERED_ON date not null,
    UPDATED_AT timestamp not null,
    PAID boolean not null);

with recursive numbers(n, mixed) as (
    select 1, 48271 union all select n + 1, mixed * 48271 % 2147483647 from numbers where n < :rows)
insert into ORDERS select
    n,
    'Customer ' || (mixed % 100000),
    json_extract('["Oslo", "上海", "São Paulo", "Nairobi", "北京", "Zürich", "Lima"]', '$[' || (mixed % 7) || ']'),
    case mixed % 10 when 0 then null when 1 then 'Fragile, "this side up" & <dry>'
        else 'Delivery window ' || (mixed % 977) end,
    1 + mixed % 50,
    (mixed % 1000000) / 100.0,
    case when mixed % 13 > 0 then (mixed % 99991) / 8.0 end,
    date('2020-01-01', '+' || (mixed % 1800) || ' days'),
    datetime(1600000000 + mixed % 100000000, 'unixepoch'),
    mixed % 3 > 0
from numbers;
