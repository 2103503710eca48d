if(WIN32)
  add_subdirectory(windows)
  return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
# The distribution's own Python comes first: that is where its jsonschema package is.
find_program(PYTHON python3 HINTS /usr/bin NO_CMAKE_FIND_ROOT_PATH)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)

# ---- What the tests load: the mock driver in several builds, and stand-ins for a system ----

function(test_library name)
  add_library(${name} SHARED ${ARGN})
  set_target_properties(${name} PROPERTIES NO_SONAME ON SKIP_BUILD_RPATH ON)
  # The peer loads them too, and has no sanitizer.
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  target_compile_definitions(${name} PRIVATE CL_TARGET_OPENCL_VERSION=300)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
endfunction()

add_library(mock-parts OBJECT mock/machine.c mock/faults.c mock/needs.c mock/posix.c)
set_target_properties(mock-parts PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(mock-parts PRIVATE -fno-sanitize=all)
target_compile_definitions(mock-parts PRIVATE CL_TARGET_OPENCL_VERSION=300)
foreach(name mock-icd mock-vendor mock-not-icd mock-needy)
  test_library(${name} mock/driver.c mock/runtime.c $<TARGET_OBJECTS:mock-parts>)
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden)
endforeach()
target_compile_definitions(mock-vendor PRIVATE MOCK_EXPORTS_THE_API)
target_compile_definitions(mock-not-icd PRIVATE MOCK_NOT_AN_ICD)

# mock-needy needs libouter.so, which needs libinner.so in a version that libinner-old.so lacks.
foreach(name inner inner-old outer)
  test_library(${name} support/dependency.c)
  set_target_properties(${name} PROPERTIES NO_SONAME OFF)
endforeach()
target_compile_definitions(outer PRIVATE OUTER)
target_link_libraries(outer PRIVATE inner)
file(GENERATE OUTPUT inner.map CONTENT "INNER_2 { global: *; };")
file(GENERATE OUTPUT inner-old.map CONTENT "INNER_1 { global: *; };")
foreach(name inner inner-old)
  target_link_options(${name} PRIVATE -Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
endforeach()
target_link_options(mock-needy PRIVATE -Wl,--no-as-needed)
target_link_libraries(mock-needy PRIVATE outer)

test_library(other-system support/other_system.c)
test_library(wrong-element support/wrong_element.c)

file(GLOB parts CONFIGURE_DEPENDS cmake/*.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()

# ---- Unit and property tests ----

# For each CL_ name that the tables spell, its value in the installed headers, if they have it.
foreach(table ../include/clinfo/props.def ../src/props/bit_names.c ../src/props/enum_names.c)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
  file(READ ${table} text)
  string(REGEX MATCHALL "CL_[A-Za-z0-9_]+" names "${text}")
  list(REMOVE_DUPLICATES names)
  foreach(name IN LISTS names)
    string(APPEND header_values "#ifdef ${name}\n{\"${name}\", (uint64_t)(${name})},\n#endif\n")
  endforeach()
endforeach()
file(GENERATE OUTPUT generated/header_values.def CONTENT "${header_values}")

# cl.h's negative numbers are its error codes, but for three build states.
file(STRINGS ${OPENCL_HEADERS}/CL/cl.h errors REGEX "^#define CL_[A-Z_]+ +-[0-9]+$")
list(FILTER errors EXCLUDE REGEX "CL_BUILD_(NONE|ERROR|IN_PROGRESS)")
list(TRANSFORM errors REPLACE "#define (CL_[A-Z_]+) +(.*)" "{\"\\1\", \\2},\n")
string(CONCAT errors ${errors})
file(GENERATE OUTPUT generated/header_errors.def CONTENT "${errors}")

add_library(parser-checks STATIC fuzz/checks.c)
target_link_libraries(parser-checks PUBLIC clinfo-core)

add_custom_target(unit-tests)
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source IN LISTS unit_tests)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE . ../src ${CMAKE_CURRENT_BINARY_DIR}/generated)
  target_compile_definitions(${name} PRIVATE CL_TARGET_OPENCL_VERSION=300)
  target_link_libraries(${name} PRIVATE parser-checks PkgConfig::CMOCKA)
  add_dependencies(unit-tests ${name})
  string(REPLACE test_ unit. test_name ${name})
  add_test(NAME ${test_name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

if(CLINFO_FUZZ)
  foreach(parser conditions paste report wire)
    add_executable(fuzz-${parser} fuzz/entry.c)
    target_compile_definitions(fuzz-${parser} PRIVATE CHECK=check_${parser})
    target_link_options(fuzz-${parser} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${parser} PRIVATE parser-checks)
  endforeach()
endif()

# ---- End to end: each class of e2e/test_*.py is one test, which shows as skipped if any part is ----

string(REPLACE ";" " " emulator "${CMAKE_CROSSCOMPILING_EMULATOR}")
file(GLOB scripts CONFIGURE_DEPENDS e2e/test_*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script IN LISTS scripts)
  get_filename_component(module ${script} NAME_WE)
  file(STRINGS ${script} classes REGEX "^class [A-Z]")
  foreach(class IN LISTS classes)
    string(REGEX REPLACE "^class ([A-Za-z0-9]+).*" "\\1" class ${class})
    string(REPLACE test_ "" test_name ${module}.${class})
    add_test(NAME ${test_name} COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/e2e/run.py ${module}.${class})
    set_tests_properties(${test_name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
      "TEST_BUILD=${PROJECT_BINARY_DIR};TEST_EMULATOR=${emulator}")
  endforeach()
endforeach()
