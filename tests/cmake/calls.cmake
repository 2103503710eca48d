# For the tests of the library that sees a program's calls.
find_library(OPENCL_LOADER libOpenCL.so.1)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT OPENCL_LOADER)
  return()
endif()
test_library(forwarding-driver support/forwarding_driver.c
  mock/machine.c mock/faults.c mock/needs.c mock/posix.c)
set_target_properties(forwarding-driver PROPERTIES C_VISIBILITY_PRESET hidden)

# A loader in the folder `bundled` beside it comes first.
add_executable(caller application/caller.c)
set_target_properties(caller PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/bundled")
target_compile_definitions(caller PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_compile_options(caller PRIVATE -fno-plt -fno-sanitize=all)
target_link_options(caller PRIVATE -fno-sanitize=all LINKER:-z,now,--disable-new-dtags)
target_link_libraries(caller PRIVATE ${OPENCL_LOADER} -pthread)

# Like jemalloc, it needs more static thread-local storage than glibc keeps spare.
file(GENERATE OUTPUT large_tls.c CONTENT
  "_Thread_local char room[20000]; char *own_room(void) { return room; }")
test_library(large-tls ${CMAKE_CURRENT_BINARY_DIR}/large_tls.c)
target_compile_options(large-tls PRIVATE -ftls-model=initial-exec)

# No test runs these here. A target gives the linters their flags.
add_library(only-linted OBJECT EXCLUDE_FROM_ALL ../docs/benchmark/watched_job.c
  ../src/layer/icd_layer.c)
target_include_directories(only-linted PRIVATE ../include)
set_source_files_properties(../src/layer/icd_layer.c PROPERTIES
  COMPILE_DEFINITIONS CL_TARGET_OPENCL_VERSION=300)
