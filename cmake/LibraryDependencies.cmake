# What the libraries need. This file is installed too, and find_package(cimsim) reads it.
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # Older releases declare fmt::format in <fmt/core.h>, which compiles faster than <fmt/format.h>.
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(Threads REQUIRED)
find_package(absl REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy 1.0 REQUIRED)
find_package(ZLIB REQUIRED)
# Debian's package file for libzip names programs that are packaged apart.
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)

find_package(utf8cpp REQUIRED)
if(TARGET utf8cpp::utf8cpp)
  set(CIMSIM_UTF8_TARGET utf8cpp::utf8cpp)
else()
  set(CIMSIM_UTF8_TARGET utf8cpp)
endif()

find_package(yaml-cpp REQUIRED)
if(TARGET yaml-cpp::yaml-cpp)
  set(CIMSIM_YAML_TARGET yaml-cpp::yaml-cpp)
else()
  set(CIMSIM_YAML_TARGET yaml-cpp)
endif()

# ONNX's package file uses Protobuf's targets without looking for them.
find_package(Protobuf REQUIRED)
find_package(ONNX CONFIG REQUIRED)
# The name of its package file has changed its letter case between releases.
find_package(FlatBuffers CONFIG REQUIRED NAMES FlatBuffers flatbuffers Flatbuffers)

add_library(cimsim_systemc INTERFACE IMPORTED)
find_package(SystemCLanguage CONFIG QUIET)
if(TARGET SystemC::systemc)
  set(systemc_target SystemC::systemc)
else()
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
