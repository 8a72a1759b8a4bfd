# Every build compiles all of this, so that it cannot rot. Only the fuzz preset links a fuzzer.
add_library(fuzz_targets STATIC targets.cpp)
target_link_libraries(fuzz_targets PUBLIC cimsim_sweep cimsim_test_support)
add_library(fuzz_entry OBJECT entry.cpp onnx_mutator.cpp)
target_link_libraries(fuzz_entry PUBLIC fuzz_targets)

cimsim_test(fuzz replay fuzz_targets)
# From there it finds the bundled files.
set_target_properties(test_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

if(CMAKE_BUILD_TYPE STREQUAL Fuzz)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_entry)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
