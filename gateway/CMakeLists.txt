add_library(lather_gateway INTERFACE)
target_link_libraries(lather_gateway INTERFACE lather_wsdl)

# Each folder adds its own library to lather_gateway.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
