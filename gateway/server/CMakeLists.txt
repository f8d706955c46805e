add_layer(server)
target_link_libraries(lather_server
  PUBLIC lather_service lather_http
  PRIVATE PkgConfig::libmicrohttpd PkgConfig::libsodium)
target_link_libraries(lather_gateway INTERFACE lather_server)

file(GLOB_RECURSE demo_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/demo demo/*)
foreach(name ${demo_files})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS demo/${name})
  file(READ demo/${name} text)
  string(APPEND entries "{\"${name}\", R\"demo(${text})demo\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/demo_files.inc CONTENT "@entries@" @ONLY)
target_include_directories(lather_server SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
