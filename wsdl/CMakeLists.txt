add_layer(wsdl)
target_link_libraries(lather_wsdl
  PUBLIC lather_engine PkgConfig::pugixml
  PRIVATE PkgConfig::simdjson)
