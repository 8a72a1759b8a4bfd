add_executable(other_memory other_memory.cpp)
target_link_libraries(other_memory PRIVATE cimsim_run)
add_test(NAME example_other_memory COMMAND other_memory)
