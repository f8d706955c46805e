add_layer(remote)
target_link_libraries(lather_remote PUBLIC lather_engine PRIVATE lather_http PkgConfig::libcrypto PkgConfig::libcurl)
target_link_libraries(lather_gateway INTERFACE lather_remote)
