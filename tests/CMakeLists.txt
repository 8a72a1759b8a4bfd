find_package(Catch2 REQUIRED)

# Test code is compiled without optimisation: it builds in a third of the time.
add_compile_options(-O0)

cimsim_library(test_support tests/support cimsim_common Catch2::Catch2)
target_compile_definitions(cimsim_test_support PUBLIC CIMSIM_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
target_compile_definitions(cimsim_test_support PRIVATE CIMSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# cimsim_test(NAME FOLDERS LIBRARY...) builds the tests under a list of folders as test_NAME.
function(cimsim_test name folders)
  list(TRANSFORM folders APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_executable(test_${name} ${sources})
  cimsim_compile_by_folder(test_${name} ${sources})
  # Catch2 comes first, so that its main is chosen over SystemC's.
  target_link_libraries(test_${name} PRIVATE Catch2::Catch2WithMain cimsim_test_support ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
  add_dependencies(unit_tests test_${name})
endfunction()

cimsim_test(common common cimsim_common)
cimsim_test(arch arch cimsim_macro_validation)
cimsim_test(graph mapper/graph cimsim_graph)
cimsim_test(import mapper/import cimsim_import cimsim_functional)
cimsim_test(mapper "mapper/placement;mapper/schedule;mapper/estimate;mapper/search;mapper/lower"
            cimsim_driver)
cimsim_test(timing sim/timing cimsim_ddr_validation)
cimsim_test(functional sim/functional cimsim_functional cimsim_driver)
cimsim_test(arithmetic sim/accuracy cimsim_accuracy cimsim_import cimsim_arch_file hwy::hwy)
cimsim_test(properties properties cimsim_functional cimsim_driver)
add_test(NAME trends COMMAND test_properties [trend])
cimsim_test(app app cimsim_report)
add_subdirectory(fuzz)
add_subdirectory(released)

# The program is tested from outside. Debian's Python comes first: it sees Debian's packages.
find_program(CIMSIM_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB program_tests CONFIGURE_DEPENDS app/*_test.py)
foreach(path IN LISTS program_tests)
  get_filename_component(module ${path} NAME_WE)
  string(REGEX REPLACE "_test$" "" name ${module})
  add_test(NAME ${name} COMMAND ${CIMSIM_PYTHON} -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/app)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT CIMSIM_PROGRAM=$<TARGET_FILE:cimsim>)
endforeach()
# The sanitize preset leaves these out. They run whole networks, limit the address space (which ASan
# needs terabytes of), or test something other than the program's code.
set_tests_properties(
  accuracy chips completion generate includes install language_layers limits machine manual mapping
  other_files pitfall python python_install released report_page rewrites scenario_page
  scenario_sweep search slurm sweep sweep_page throughput trends why PROPERTIES LABELS slow)
