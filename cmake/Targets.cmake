# Parsing the same headers again for each small file is most of a build's time. So the files of one
# folder are compiled as one unit, unless CMAKE_UNITY_BUILD is OFF. Names in their anonymous
# namespaces must therefore differ within a folder.
function(cimsim_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# cimsim_library(NAME FOLDER DEPENDENCY...) builds everything under FOLDER as cimsim_NAME.
function(cimsim_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  if(sources)
    set(scope PUBLIC)
    add_library(cimsim_${name} STATIC ${sources})
    cimsim_compile_by_folder(cimsim_${name} ${sources})
  else()
    set(scope INTERFACE)
    add_library(cimsim_${name} INTERFACE)
  endif()
  target_include_directories(cimsim_${name} ${scope} $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(cimsim_${name} ${scope} ${ARGN})
endfunction()

# For code that takes no time to speak of, while optimising it does.
function(cimsim_optimise_lightly)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE -Og)
  endforeach()
endfunction()
