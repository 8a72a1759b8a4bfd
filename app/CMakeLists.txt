# This code takes no time to speak of, but optimising it, and CLI11 above all, does.
add_compile_options(-Og)

cimsim_library(run app/run cimsim_import cimsim_timing)
set_source_files_properties(run/inputs.cpp PROPERTIES
                            COMPILE_DEFINITIONS CIMSIM_VERSION="${PROJECT_VERSION}")
cimsim_library(report app/report cimsim_run)
cimsim_library(cli app/cli cimsim_report cimsim_functional CLI11::CLI11)

add_executable(cimsim EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(cimsim PRIVATE cimsim_cli)
set_target_properties(cimsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
