# Each release's example must compile unchanged against today's headers, and run.
file(GLOB manifests CONFIGURE_DEPENDS */manifest.json)
foreach(manifest IN LISTS manifests)
  get_filename_component(folder ${manifest} DIRECTORY)
  get_filename_component(release ${folder} NAME)
  set(example released_${release}_other_memory)

  # The names of the targets that the release linked are promised too, so its own file gives them.
  file(READ ${folder}/examples/CMakeLists.txt released_build)
  if(NOT released_build MATCHES "target_link_libraries\\(other_memory PRIVATE ([^)]+)\\)")
    message(FATAL_ERROR "${folder}/examples/CMakeLists.txt links nothing to other_memory")
  endif()
  separate_arguments(libraries UNIX_COMMAND "${CMAKE_MATCH_1}")

  add_executable(${example} ${folder}/examples/other_memory.cpp)
  # The release's examples/flat_memory.h must be found before today's.
  target_include_directories(${example} BEFORE PRIVATE ${folder})
  target_link_libraries(${example} PRIVATE ${libraries})
  # From there, the program finds the bundled files in ../share/cimsim.
  set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(unit_tests ${example})

  add_test(NAME ${example} COMMAND ${example} ds_cnn)
  set_tests_properties(${example} PROPERTIES FAIL_REGULAR_EXPRESSION " 0 (bytes|cycles)")
endforeach()
