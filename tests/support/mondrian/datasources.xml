<DataSources>
  <DataSource>
    <DataSourceName>Warehouse</DataSourceName>
    <DataSourceDescription>A few made-up sales</DataSourceDescription>
    <URL>http://127.0.0.1/xmla</URL>
    <DataSourceInfo>Provider=mondrian;Jdbc=jdbc:h2:mem:shop;JdbcDrivers=org.h2.Driver</DataSourceInfo>
    <ProviderName>Mondrian</ProviderName>
    <ProviderType>MDP</ProviderType>
    <AuthenticationMode>Unauthenticated</AuthenticationMode>
    <Catalogs>
      <Catalog name="Shop">
        <Definition>file:cube.xml</Definition>
      </Catalog>
    </Catalogs>
  </DataSource>
</DataSources>
