version: 1
id: 1001ZZ1000000000GZVW
display_name: {english: Employees, simpchn: 员工}
table: EMPLOYEES
joins:
  - {name: department, table: DEPARTMENTS, on: {DEPARTMENT_ID: DEPARTMENT_ID}, cardinality: many_to_one}
fields:
  - FIRST_NAME
  - {name: LAST_NAME, display_name: {english: Last name, simpchn: 姓}}
  - {name: EMPLOYEE_ID, display_name: {english: Employee number, simpchn: 员工编号}}
  - {name: HIRE_DATE, display_name: {english: Hired on, simpchn: 入职日期}}
  - {name: SALARY, display_name: {english: Salary, simpchn: 工资}}
  - {name: ACTIVE, display_name: {english: Active, simpchn: 在职}}
  - {name: DEPARTMENT, column: department.NAME, display_name: {english: Department, simpchn: 部门}}
measures:
  - {name: HEADCOUNT, aggregate: count, display_name: {english: Headcount, simpchn: 人数}}
  - {name: PAYROLL, aggregate: sum, field: SALARY, display_name: {english: Payroll, simpchn: 工资总额}}
