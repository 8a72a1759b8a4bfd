cimsim_library(options app/options cimsim_driver)
cimsim_library(report app/report cimsim_driver cimsim_functional)
cimsim_library(sweep app/sweep cimsim_options cimsim_report)
target_link_libraries(cimsim_sweep PRIVATE absl::strings)
cimsim_library(explain app/explain cimsim_report)
cimsim_library(diff app/diff cimsim_report)
cimsim_library(cli app/cli cimsim_diff cimsim_explain cimsim_sweep CLI11::CLI11)
cimsim_optimise_lightly(cimsim_options cimsim_report cimsim_sweep cimsim_explain cimsim_diff
                        cimsim_cli)

find_file(CIMSIM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
          DOC "chart.min.js of Chart.js 3 (Debian: libjs-chart.js)")
file(GLOB page_parts CONFIGURE_DEPENDS report/pages/*)
list(APPEND page_parts ${CIMSIM_CHART_JS})
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded_files.cpp "-DINPUTS=${page_parts}"
          -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  DEPENDS ${page_parts} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
  VERBATIM)
target_sources(cimsim_report PRIVATE embedded_files.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp PROPERTIES
                            COMPILE_OPTIONS -Wno-overlength-strings SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(cimsim main.cpp)
target_link_libraries(cimsim PRIVATE cimsim_cli)
set_target_properties(cimsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
