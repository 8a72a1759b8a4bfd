# Programs for developers. They are not installed.
cimsim_library(macro_validation tools/macro_validation cimsim_arch)
add_executable(validate_macros validate_macros.cpp)
target_link_libraries(validate_macros PRIVATE cimsim_macro_validation)
