-- All of this is made up.
BEGIN;
CREATE TABLE DEPARTMENTS (DEPARTMENT_ID INTEGER PRIMARY KEY, NAME VARCHAR(30) NOT NULL);
INSERT INTO DEPARTMENTS VALUES (10, 'Engineering'), (20, 'Sales'), (30, 'Finance'), (40, 'R&D');

CREATE TABLE EMPLOYEES (
  EMPLOYEE_ID INTEGER PRIMARY KEY,
  FIRST_NAME VARCHAR(20) NOT NULL,
  LAST_NAME VARCHAR(25) NOT NULL,
  HIRE_DATE DATE NOT NULL,
  SALARY DECIMAL(10, 2),
  ACTIVE BOOLEAN NOT NULL,
  DEPARTMENT_ID INTEGER REFERENCES DEPARTMENTS
);
INSERT INTO EMPLOYEES VALUES
  (1, 'Ana', 'Silva', '2018-03-12', 9200.00, 1, 10),
  (2, '伟', '王', '2019-07-01', 8750.50, 1, 10),
  (3, 'Zoë', 'Müller', '2020-01-15', 6400.25, 1, 20),
  (4, 'Liam', 'O''Brien', '2020-06-30', 5900.00, 0, 20),
  (5, 'Priya', 'Nair', '2020-12-31', 7800.75, 1, 30),
  (6, '芳', '李', '2021-04-19', 7100.00, 1, 40),
  (7, 'Omar', 'Haddad', '2021-09-06', 6650.10, 1, 20),
  (8, 'Ingrid', 'Berg', '2022-02-28', 8300.00, 1, 40),
  (9, 'Kenji', 'Sato', '2022-11-14', 5400.40, 1, 30),
  (10, 'Amara', 'Okafor', '2023-05-02', 6950.00, 1, 20),
  (11, 'Mateo', 'García', '2023-10-23', 4800.90, 1, 10),
  (12, 'Noor', 'Rahman', '2024-02-29', NULL, 1, NULL);

CREATE TABLE SALES (
  SALE_ID INTEGER PRIMARY KEY,
  SOLD_ON DATE NOT NULL,
  REGION VARCHAR(10) NOT NULL,
  PRODUCT VARCHAR(20) NOT NULL,
  QUANTITY INTEGER NOT NULL,
  UNIT_PRICE DECIMAL(8, 2) NOT NULL,
  EMPLOYEE_ID INTEGER NOT NULL REFERENCES EMPLOYEES
);
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2000),
  regions(r, name) AS (VALUES (0, 'North'), (1, 'South'), (2, 'East'), (3, 'West')),
  products(p, name, price) AS (VALUES (0, 'Soap', 2.35), (1, 'Brush', 7.10), (2, 'Towel', 12.99))
INSERT INTO SALES
SELECT n, date('2023-01-01', (n * 730 / 2000) || ' days'), regions.name, products.name, 1 + n * 7 % 11, price,
       1 + n * n % 97 % 11
FROM numbers JOIN regions ON r = n * n % 29 % 4 JOIN products ON p = n * n % 31 % 3
ORDER BY n;

CREATE TABLE BONUSES (
  EMPLOYEE_ID INTEGER PRIMARY KEY,
  FULL_NAME VARCHAR(50),
  AMOUNT DECIMAL(10, 2),
  AWARDED_ON DATE
);
COMMIT;
