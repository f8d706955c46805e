add_layer(wsdl)
target_link_libraries(lather_wsdl
  PUBLIC lather_engine PkgConfig::pugixml
  PRIVATE PkgConfig::simdjson)
# Reading a reply makes several calls into pugixml for each value.
target_compile_options(lather_wsdl PRIVATE -fno-plt)
