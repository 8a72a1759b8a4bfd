find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # Older releases declare fmt::format in <fmt/core.h>, which compiles faster than <fmt/format.h>.
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(CLI11 REQUIRED)
find_package(absl REQUIRED)

find_package(yaml-cpp REQUIRED)
if(TARGET yaml-cpp::yaml-cpp)
  set(CIMSIM_YAML_TARGET yaml-cpp::yaml-cpp)
else()
  set(CIMSIM_YAML_TARGET yaml-cpp)
endif()

# ONNX's package file uses Protobuf's targets without looking for them.
find_package(Protobuf REQUIRED)
find_package(ONNX CONFIG REQUIRED)

add_library(cimsim_systemc INTERFACE)
find_package(SystemCLanguage CONFIG QUIET)
if(TARGET SystemC::systemc)
  set(systemc_target SystemC::systemc)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(SYSTEMC REQUIRED IMPORTED_TARGET GLOBAL systemc)
  set(systemc_target PkgConfig::SYSTEMC)
endif()
target_link_libraries(cimsim_systemc INTERFACE ${systemc_target})

# SystemC links only with code that claims the C++ standard that the library was built for.
include(CheckCXXSourceCompiles)
block()
  set(CMAKE_REQUIRED_LIBRARIES ${systemc_target})
  foreach(standard 201703L 202002L 201402L 201103L)
    set(CMAKE_REQUIRED_DEFINITIONS -DSC_CPLUSPLUS=${standard})
    check_cxx_source_compiles("#include <systemc>\nint sc_main(int, char**) { return 0; }"
                              SYSTEMC_BUILT_AS_${standard})
    if(SYSTEMC_BUILT_AS_${standard})
      target_compile_definitions(cimsim_systemc INTERFACE SC_CPLUSPLUS=${standard})
      break()
    endif()
  endforeach()
endblock()
