# Programs that were written against a release link this target, and include headers by the paths
# that they had then. Each header here only includes the one that has taken its place.
add_library(cimsim_run INTERFACE)
target_include_directories(cimsim_run INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(cimsim_run INTERFACE cimsim_driver)
