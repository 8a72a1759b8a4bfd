cmake_minimum_required(VERSION 3.25)
project(cimsim VERSION 0.1.0 LANGUAGES CXX)

option(CIMSIM_WERROR "Treat compiler warnings as errors" OFF)
option(CIMSIM_TESTS "Build the tests" ON)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

cimsim_library(common common fmt::fmt ${CIMSIM_YAML_TARGET})
cimsim_library(arch arch cimsim_common)
cimsim_library(graph mapper/graph cimsim_common)
cimsim_library(import mapper/import cimsim_graph onnx_proto)
cimsim_library(plan mapper/plan cimsim_graph cimsim_arch)
cimsim_library(program mapper/program cimsim_plan)
cimsim_library(timing sim/timing cimsim_program cimsim_systemc)
# SystemC needs sc_main even in a program that simulates nothing.
target_link_options(cimsim_timing INTERFACE LINKER:--undefined=sc_main)
cimsim_library(functional sim/functional cimsim_program)
add_subdirectory(app)

# The build tree has the layout of an installed one, so that programs find the bundled files.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/cimsim)
foreach(folder configs workloads)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/cimsim/${folder}
       SYMBOLIC)
endforeach()

include(cmake/Install.cmake)

if(CIMSIM_TESTS)
  enable_testing()
  # What the sanitize preset runs: every test but those of the whole program.
  add_custom_target(unit_tests)
  add_subdirectory(examples)
  add_subdirectory(tools)
  add_subdirectory(tests)
endif()
