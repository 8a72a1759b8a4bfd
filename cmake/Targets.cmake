# cimsim_library(NAME FOLDER DEPENDENCY...) builds everything under FOLDER as cimsim_NAME.
function(cimsim_library name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
       ${PROJECT_SOURCE_DIR}/${folder}/*.cpp ${PROJECT_SOURCE_DIR}/${folder}/*.h)
  add_library(cimsim_${name} STATIC ${sources})
  set_target_properties(cimsim_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(cimsim_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(cimsim_${name} PUBLIC ${ARGN})
endfunction()
