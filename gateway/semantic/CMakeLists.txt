add_layer(semantic)
target_link_libraries(lather_semantic PUBLIC lather_engine PRIVATE PkgConfig::yaml-cpp)
target_link_libraries(lather_gateway INTERFACE lather_semantic)
