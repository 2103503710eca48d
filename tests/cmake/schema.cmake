add_executable(print-shapes support/print_shapes.c)
target_include_directories(print-shapes PRIVATE ../src)
target_link_libraries(print-shapes PRIVATE clinfo-core)
