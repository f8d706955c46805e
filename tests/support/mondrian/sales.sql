create table SALES (REGION varchar(20), CITY varchar(20), SOLD_IN integer, UNITS integer, AMOUNT decimal(10, 2));
insert into SALES values
    ('North', 'Oslo', 2023, 1, 10.50),
    ('North', 'Oslo', 2024, 2, 4.50),
    ('North', 'Troms & Co', 2024, 3, 0.25),
    ('华东', '上海', 2024, 4, 7.00);
