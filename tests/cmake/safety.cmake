# Libraries that name folders to the linker. Each driver needs libouter.so, which needs libinner.so.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()
foreach(name mock-runpath mock-rpath)
  test_library(${name} mock/driver.c mock/runtime.c $<TARGET_OBJECTS:mock-parts>)
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../../first;$ORIGIN/../../outer")
  target_link_options(${name} PRIVATE -Wl,--no-as-needed)
  target_link_libraries(${name} PRIVATE outer)
endforeach()
target_link_options(mock-runpath PRIVATE -Wl,--enable-new-dtags)
target_link_options(mock-rpath PRIVATE -Wl,--disable-new-dtags)

test_library(outer-runpath support/dependency.c)
target_compile_definitions(outer-runpath PRIVATE OUTER)
target_link_libraries(outer-runpath PRIVATE inner)
set_target_properties(outer-runpath PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../inner")

add_executable(with-key application/with_key.c)
