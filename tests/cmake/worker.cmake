test_library(wrapper-driver support/wrapper_driver.c)
test_library(witness support/witness.c)

add_executable(run-trial support/run_trial.c)
target_link_libraries(run-trial PRIVATE clinfo-core)
test_library(crasher support/crasher.c)
