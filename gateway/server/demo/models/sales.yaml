version: 1
display_name: {english: Sales, simpchn: 销售}
table: SALES
parameters:
  - {name: FROM_DATE, type: date, default: 2023-01-01, description: The first day to include}
  - {name: REGION, type: varchar(10), default: null, description: Null for every region}
where: ${SOLD_ON} >= :FROM_DATE AND (:REGION IS NULL OR ${REGION} = :REGION)
joins:
  - {name: seller, table: EMPLOYEES, on: {EMPLOYEE_ID: EMPLOYEE_ID}, cardinality: many_to_one}
fields:
  - {name: SALE_ID, display_name: {english: Sale number, simpchn: 销售编号}}
  - {name: SOLD_ON, display_name: {english: Sold on, simpchn: 销售日期}}
  - {name: REGION, display_name: {english: Region, simpchn: 地区}}
  - {name: PRODUCT, display_name: {english: Product, simpchn: 产品}}
  - {name: QUANTITY, display_name: {english: Quantity, simpchn: 数量}}
  - name: AMOUNT
    display_name: {english: Amount, simpchn: 金额}
    sql: ${QUANTITY} * ${UNIT_PRICE}
    type: decimal(12, 2)
  - {name: EMPLOYEE_ID, display_name: {english: Employee number, simpchn: 员工编号}}
  - {name: SELLER, column: seller.LAST_NAME, display_name: {english: Seller, simpchn: 销售员}}
measures:
  - {name: SALES, aggregate: count}
  - {name: REVENUE, aggregate: sum, field: AMOUNT}
  - {name: SELLERS, aggregate: count, from: seller}
  - {name: REVENUE_PER_SELLER, aggregate: ratio, numerator: REVENUE, denominator: SELLERS}
