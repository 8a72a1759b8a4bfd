# Programs for developers. They are not installed.
cimsim_library(macro_validation tools/macro_validation cimsim_arch)
add_executable(validate_macros validate_macros.cpp)
target_link_libraries(validate_macros PRIVATE cimsim_macro_validation)

cimsim_library(ddr_validation tools/ddr_validation cimsim_driver)
add_executable(validate_ddr validate_ddr.cpp)
target_link_libraries(validate_ddr PRIVATE cimsim_ddr_validation)
