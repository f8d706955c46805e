add_layer(http)
target_link_libraries(lather_http PUBLIC lather_engine PRIVATE PkgConfig::libcurl)
target_link_libraries(lather_gateway INTERFACE lather_http)
