test_library(layer support/layer.c)
# An old release of libinner.so, which loads and lacks a function.
test_library(inner-stale support/dependency.c)
target_compile_definitions(inner-stale PRIVATE STALE)
target_link_options(inner-stale PRIVATE -Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/inner.map)

add_executable(deny-ptrace support/deny_ptrace.c)
target_compile_options(deny-ptrace PRIVATE -fno-sanitize=all)
target_link_options(deny-ptrace PRIVATE -fno-sanitize=all)

# Hardkernel's libOpenCL.so: no function, no soname and no rpath, and it needs libmali.so.
test_library(mali support/dependency.c)
set_target_properties(mali PROPERTIES NO_SONAME OFF)
test_library(mali-stub support/stub.c)
target_link_options(mali-stub PRIVATE -Wl,--no-as-needed)
target_link_libraries(mali-stub PRIVATE mali)

test_library(interceptor support/interceptor.c)
