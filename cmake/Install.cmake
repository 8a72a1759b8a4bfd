# cimsim finds its bundled files at ../share/cimsim from itself, so the tree can be moved.
install(TARGETS cimsim RUNTIME DESTINATION bin)
# Libraries outside the system's folders, such as a SystemC of one's own, must still be found.
set_target_properties(cimsim PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(DIRECTORY configs workloads DESTINATION share/cimsim)
file(GLOB schemas CONFIGURE_DEPENDS docs/*.schema.json)
install(FILES ${schemas} DESTINATION share/cimsim/schemas)
install(FILES completion/cimsim.bash DESTINATION share/bash-completion/completions RENAME cimsim)
install(FILES completion/cimsim.fish DESTINATION share/fish/vendor_completions.d)
# Debian's zsh looks in the first of these folders under /usr, and in the second under /usr/local.
install(FILES completion/_cimsim DESTINATION share/zsh/vendor-completions)
install(FILES completion/_cimsim DESTINATION share/zsh/site-functions)
install(DIRECTORY docs DESTINATION share/doc/cimsim)
install(FILES README.md DESTINATION share/doc/cimsim)
install(FILES LICENSE DESTINATION share/doc/cimsim RENAME copyright)
include(cmake/Package.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cimsim contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Simulator of compute-in-memory accelerators")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Maps a neural network onto a chip, and reports latency, DDR traffic, energy and area.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3)
# All but the first two are for building against the libraries.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS bash-completion python3-pandas
       g++ cmake pkg-config libsystemc-dev libyaml-cpp-dev libfmt-dev libabsl-dev nlohmann-json3-dev
       libutfcpp-dev libeigen3-dev libhwy-dev libzip-dev zlib1g-dev libonnx-dev libprotobuf-dev
       libflatbuffers-dev)
set(CPACK_STRIP_FILES ON)
include(CPack)
