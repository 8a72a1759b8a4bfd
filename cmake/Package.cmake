# Installs what another project needs for find_package(cimsim): cimsim_run and the libraries below
# it, with their headers.
include(CMakePackageConfigHelpers)
set(package_folder lib/cmake/cimsim)

set(libraries)
set(unvisited cimsim_run)
while(unvisited)
  list(POP_FRONT unvisited library)
  get_target_property(is_imported ${library} IMPORTED)
  if(NOT is_imported AND NOT library IN_LIST libraries)
    list(APPEND libraries ${library})
    get_target_property(below ${library} INTERFACE_LINK_LIBRARIES)
    string(REGEX MATCHALL "cimsim_[a-z_]+" below "${below}")
    list(APPEND unvisited ${below})
  endif()
endwhile()

target_compile_features(cimsim_common INTERFACE cxx_std_20)
install(TARGETS ${libraries} EXPORT cimsimTargets ARCHIVE DESTINATION lib/cimsim
        INCLUDES DESTINATION include/cimsim)
install(EXPORT cimsimTargets DESTINATION ${package_folder})
# The headers of compat/ keep the paths that they had in a release.
install(DIRECTORY arch common driver mapper sim compat/ DESTINATION include/cimsim
        FILES_MATCHING PATTERN *.h)

configure_file(cmake/cimsimConfig.cmake.in package/cimsimConfig.cmake @ONLY)
write_basic_package_version_file(package/cimsimConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/cimsimConfig.cmake
              ${PROJECT_BINARY_DIR}/package/cimsimConfigVersion.cmake
              cmake/LibraryDependencies.cmake cmake/bundle_prefix.cpp
        DESTINATION ${package_folder})
install(DIRECTORY examples DESTINATION share/doc/cimsim)
