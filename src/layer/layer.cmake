# Builds the library that goes into a user's program, and makes its bytes a header for clinfo.
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${LIBRARY} hex HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" escaped "${hex}")
  file(WRITE ${HEADER} "#define layer_library \"${escaped}\"\n")
  return()
endif()

include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h HAS_GLIBC)
file(GLOB layer_sources CONFIGURE_DEPENDS src/layer/opencl/*.c)
add_library(clinfo-layer SHARED ${layer_sources})
if(HAS_GLIBC)
  file(GLOB process_sources CONFIGURE_DEPENDS src/layer/process/*.c)
  target_sources(clinfo-layer PRIVATE src/layer/audit.c src/layer/old_glibc.c
    src/layer/static_tls.c src/layer/symbols.c ${process_sources})
  target_compile_options(clinfo-layer PRIVATE -ftls-model=initial-exec)
else()
  target_sources(clinfo-layer PRIVATE src/layer/icd_layer.c src/layer/process/notify.c)
endif()
set_target_properties(clinfo-layer PROPERTIES C_VISIBILITY_PRESET hidden NO_SONAME ON
  SKIP_BUILD_RPATH ON INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
target_include_directories(clinfo-layer PRIVATE include)
target_compile_definitions(clinfo-layer PRIVATE
  CL_TARGET_OPENCL_VERSION=$<IF:$<BOOL:${HAS_GLIBC}>,120,300>)
# It runs in programs that have no sanitizer, and their exceptions unwind through it.
target_compile_options(clinfo-layer PRIVATE -O2 -g0 -fno-sanitize=all -fasynchronous-unwind-tables)
# old_glibc.c takes the resolver from this library's own table, so it must bind lazily.
target_link_options(clinfo-layer PRIVATE -s -fno-sanitize=all LINKER:-z,lazy)
target_link_libraries(clinfo-layer PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(src/layer/opencl/entries.c PROPERTIES
  COMPILE_OPTIONS "-Os;-fno-stack-protector")

set(layer_header ${PROJECT_BINARY_DIR}/generated/layer_library.h)
add_custom_command(OUTPUT ${layer_header} DEPENDS clinfo-layer
  COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:clinfo-layer> -DHEADER=${layer_header}
    -P ${CMAKE_CURRENT_LIST_FILE})
list(APPEND sources ${layer_header})
