# A project of its own against an installed cimsim, and also a part of cimsim's own build.
cmake_minimum_required(VERSION 3.25)
project(cimsim_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(cimsim REQUIRED)
endif()

add_executable(other_memory other_memory.cpp)
target_link_libraries(other_memory PRIVATE cimsim_run)

if(NOT PROJECT_IS_TOP_LEVEL)
  add_test(NAME example_other_memory COMMAND other_memory)
  add_dependencies(unit_tests other_memory)
endif()
