<Schema name="Shop">
  <Cube name="Sales" caption="Shop sales" description="What was sold">
    <Table name="SALES"/>
    <Dimension name="Place">
      <Hierarchy hasAll="true">
        <Level name="Region" column="REGION" uniqueMembers="true"/>
        <Level name="City" column="CITY"/>
      </Hierarchy>
    </Dimension>
    <Dimension name="Time">
      <Hierarchy hasAll="true">
        <Level name="Year" column="SOLD_IN" type="Integer" uniqueMembers="true"/>
      </Hierarchy>
    </Dimension>
    <Measure name="Amount" column="AMOUNT" aggregator="sum"/>
    <Measure name="Orders" column="UNITS" aggregator="count"/>
  </Cube>
</Schema>
