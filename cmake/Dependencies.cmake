include(${CMAKE_CURRENT_LIST_DIR}/LibraryDependencies.cmake)
# Only the program needs this.
find_package(CLI11 REQUIRED)
