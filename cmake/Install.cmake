# cimsim finds its bundled files at ../share/cimsim from itself, so the tree can be moved.
install(TARGETS cimsim RUNTIME DESTINATION bin)
install(DIRECTORY configs workloads DESTINATION share/cimsim)
install(DIRECTORY docs DESTINATION share/doc/cimsim)
install(FILES README.md DESTINATION share/doc/cimsim)
install(FILES LICENSE DESTINATION share/doc/cimsim RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cimsim contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Simulator of compute-in-memory accelerators")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Maps a neural network onto a chip, and reports latency, DDR traffic, energy and area.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
