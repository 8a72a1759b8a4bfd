cmake_minimum_required(VERSION 3.25)
project(cimsim VERSION 0.2.0 LANGUAGES CXX)

option(CIMSIM_WERROR "Treat compiler warnings as errors" OFF)
option(CMAKE_UNITY_BUILD "Compile the files of each folder as one unit" ON)
option(CIMSIM_TESTS "Build the tests" ON)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

# In the order of scripts/check-includes: each folder uses only those above it.
cimsim_library(common common fmt::fmt ${CIMSIM_YAML_TARGET} nlohmann_json::nlohmann_json
               absl::node_hash_map)
target_link_libraries(cimsim_common PRIVATE absl::strings ${CIMSIM_UTF8_TARGET})
cimsim_library(spec arch/spec cimsim_common)
cimsim_library(arch_file arch/file cimsim_spec)
cimsim_library(arch arch/cost cimsim_arch_file)
cimsim_library(graph mapper/graph cimsim_common)
cimsim_library(rewrite mapper/rewrite cimsim_graph)
cimsim_library(import mapper/import cimsim_rewrite onnx_proto)
target_link_libraries(cimsim_import PRIVATE flatbuffers::flatbuffers)
cimsim_library(plan mapper/plan cimsim_graph)
cimsim_library(group mapper/group cimsim_plan)
cimsim_library(tiling mapper/tiling cimsim_group)
cimsim_library(placement mapper/placement cimsim_group cimsim_arch)
cimsim_library(schedule mapper/schedule cimsim_tiling cimsim_placement)
cimsim_library(estimate mapper/estimate cimsim_schedule)
cimsim_library(search mapper/search cimsim_estimate Threads::Threads)
cimsim_library(mapping_file mapper/mapping_file cimsim_search)
cimsim_library(program mapper/program cimsim_graph cimsim_spec)
cimsim_library(lower mapper/lower cimsim_program cimsim_schedule)
cimsim_library(timing sim/timing cimsim_program cimsim_systemc)
# SystemC needs sc_main even in a program that simulates nothing.
target_link_options(cimsim_timing INTERFACE LINKER:--undefined=sc_main)
cimsim_library(reference sim/reference cimsim_graph)
target_link_libraries(cimsim_reference PRIVATE Eigen3::Eigen)
cimsim_library(functional sim/functional cimsim_program cimsim_reference)
cimsim_library(accuracy sim/accuracy cimsim_reference cimsim_spec Threads::Threads)
target_link_libraries(cimsim_accuracy PRIVATE hwy::hwy PkgConfig::LIBZIP ZLIB::ZLIB)
set_source_files_properties(sim/accuracy/macro/vector_sums.cpp PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON)
cimsim_library(driver driver cimsim_import cimsim_mapping_file cimsim_lower cimsim_timing
               cimsim_accuracy)
target_compile_definitions(cimsim_driver PRIVATE CIMSIM_VERSION="${PROJECT_VERSION}")
cimsim_optimise_lightly(cimsim_driver)
add_subdirectory(app)
add_subdirectory(compat)
add_subdirectory(python)

# The build tree has the layout of an installed one, so that programs find the bundled files.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/cimsim)
foreach(folder configs workloads)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/cimsim/${folder}
       SYMBOLIC)
endforeach()

include(cmake/Install.cmake)

if(CIMSIM_TESTS)
  enable_testing()
  # Every test program. The tests of the whole program need only cimsim.
  add_custom_target(unit_tests)
  add_subdirectory(examples)
  add_subdirectory(tools)
  add_subdirectory(tests)
endif()
