# Makes the library lather_NAME from every source file under the current folder.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(lather_${name} STATIC ${sources})
  target_include_directories(lather_${name} PUBLIC ${PROJECT_SOURCE_DIR})
endfunction()
