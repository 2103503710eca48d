if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_executable(mali-node EXCLUDE_FROM_ALL vm/mali_node.c)
endif()
if(ZIG AND TARGET caller)
  # clang has no -fno-plt for 32-bit ARM.
  target_compile_options(caller PRIVATE -Wno-unused-command-line-argument)
  # Debian's loader needs a newer glibc than the one that zig links to.
  target_link_options(caller PRIVATE LINKER:--allow-shlib-undefined)
endif()
