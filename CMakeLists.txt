cmake_minimum_required(VERSION 3.16)
project(clinfo-ng VERSION 1.2.0 LANGUAGES C)

option(BUILD_TESTING "Build the tests" ON)
option(CLINFO_WERROR "Treat warnings as errors" OFF)
option(CLINFO_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CLINFO_FUZZ "Build the libFuzzer programs (needs clang)" OFF)
set(CLINFO_JSON_C_SOURCE "" CACHE PATH "json-c's source, to build it into the program")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
if(CLINFO_JSON_C_SOURCE)
  include(tools/cross/json-c.cmake)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET GLOBAL json-c>=0.15)
  add_library(json-c ALIAS PkgConfig::JSON_C)
endif()
# The loader is opened at run time, so only the headers are needed here.
find_path(OPENCL_HEADERS CL/cl.h)
if(NOT OPENCL_HEADERS)
  message(FATAL_ERROR "CL/cl.h was not found; install the OpenCL headers")
endif()

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64
  CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)
add_compile_options(-Wall -Wextra -Wshadow)
include_directories(SYSTEM ${OPENCL_HEADERS})
if(CLINFO_WERROR)
  add_compile_options(-Werror)
endif()
if(CLINFO_SANITIZE OR CLINFO_FUZZ)
  add_compile_definitions(CLINFO_SANITIZED)
  add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(CLINFO_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Makes each file a string in a generated header: sgemm.cl is sgemm_cl, with sgemm_cl_sha256.
function(embed header pattern)
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER ${name} name)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" escaped "${hex}")
    string(APPEND embedded "#define ${name} \"${escaped}\"\n")
    file(SHA256 ${file} digest)
    string(APPEND embedded "#define ${name}_sha256 \"${digest}\"\n")
  endforeach()
  file(GENERATE OUTPUT generated/${header} CONTENT "${embedded}")
endfunction()
embed(kernels.h src/collect/workloads/kernels/*.cl)
embed(html_assets.h src/print/html/assets/*)

# A report of many devices spends its time in small calls between files.
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT DEFINED CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
endif()

# Of the subfolders of these five, a system builds only its own.
set(by_system "/src/(os|collect/(calls|host|watch|target))/[^/]+/[^/]+$")
set(folders_Linux os/posix os/linux collect/host/unix collect/host/linux
  collect/calls/linux collect/watch/linux collect/target/linux)
set(folders_Darwin os/posix os/macos collect/host/unix collect/host/bsd collect/host/macos
  collect/calls/elsewhere collect/watch/elsewhere collect/target/elsewhere)
set(folders_FreeBSD os/posix os/freebsd collect/host/unix collect/host/bsd collect/host/freebsd
  collect/calls/elsewhere collect/watch/elsewhere collect/target/elsewhere)
set(folders_Windows os/win32 collect/host/windows
  collect/calls/elsewhere collect/watch/elsewhere collect/target/elsewhere)
if(NOT folders_${CMAKE_SYSTEM_NAME})
  message(FATAL_ERROR "There is no port to ${CMAKE_SYSTEM_NAME}; see docs/install.md")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "${by_system}|/src/layer/|/main\\.c$")
foreach(folder IN LISTS folders_${CMAKE_SYSTEM_NAME})
  file(GLOB own CONFIGURE_DEPENDS src/${folder}/*.c)
  list(APPEND sources ${own})
endforeach()
if(CMAKE_SYSTEM_NAME STREQUAL FreeBSD)
  list(APPEND sources src/collect/host/linux/elf.c)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  include(src/layer/layer.cmake)
endif()
# A crash is traced back from this file's signal handler.
set_source_files_properties(src/os/posix/crash.c PROPERTIES COMPILE_OPTIONS -funwind-tables)
add_library(clinfo-core STATIC ${sources})
target_include_directories(clinfo-core PUBLIC include PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(clinfo-core PRIVATE
  CL_TARGET_OPENCL_VERSION=120
  CLINFO_VERSION="${PROJECT_VERSION}")
target_link_libraries(clinfo-core PUBLIC json-c)
if(WIN32)
  target_compile_definitions(clinfo-core PUBLIC WIN32_LEAN_AND_MEAN)
  target_link_libraries(clinfo-core PUBLIC advapi32 cfgmgr32 setupapi shell32)
else()
  target_link_libraries(clinfo-core PUBLIC -pthread ${CMAKE_DL_LIBS} m)
endif()
if(APPLE)
  target_link_libraries(clinfo-core PUBLIC iconv)
endif()

add_executable(clinfo src/cli/main.c)
target_link_libraries(clinfo PRIVATE clinfo-core)

install(TARGETS clinfo)
install(FILES man/clinfo.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES docs/clinfo.schema.json docs/examples/odroid-xu4.json
  docs/examples/odroid-xu4-unregistered.json DESTINATION ${CMAKE_INSTALL_DATADIR}/clinfo-ng)
set(ZSH_COMPLETION_DIR ${CMAKE_INSTALL_DATADIR}/zsh/site-functions CACHE STRING
  "Where zsh looks for completions")
install(FILES src/cli/completion/clinfo.bash RENAME clinfo
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES src/cli/completion/clinfo.zsh RENAME _clinfo DESTINATION ${ZSH_COMPLETION_DIR})
install(FILES src/cli/completion/clinfo.fish
  DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
