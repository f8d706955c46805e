add_layer(soap)
target_link_libraries(lather_soap PUBLIC lather_http lather_wsdl PRIVATE PkgConfig::libcrypto)
target_link_libraries(lather_gateway INTERFACE lather_soap)
