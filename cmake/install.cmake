# The installed tree is relocatable: the program and the library find share/cyclecast from where they lie.
install(TARGETS cyclecast)
install(TARGETS cyclecast_probes DESTINATION lib/cyclecast)
install(TARGETS cyclecast_api EXPORT cyclecast-config FILE_SET HEADERS)
install(DIRECTORY machine_models kernels DESTINATION share/cyclecast PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY validation/against/kernels DESTINATION share/cyclecast/validation/against)
install(DIRECTORY validation/setup DESTINATION share/cyclecast/validation)
install(DIRECTORY docs/ examples TYPE DOC)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(cyclecast-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT cyclecast-config NAMESPACE cyclecast:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cyclecast)
install(FILES ${PROJECT_BINARY_DIR}/cyclecast-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cyclecast)

set(man_page ${PROJECT_BINARY_DIR}/cyclecast.1)
set(completion ${PROJECT_BINARY_DIR}/cyclecast.bash)
add_custom_command(OUTPUT ${man_page} ${completion}
  COMMAND cyclecast --generate man > ${man_page}
  COMMAND cyclecast --generate bash > ${completion}
  DEPENDS cyclecast COMMENT "Writing the man page and the bash completion")
add_custom_target(cyclecast_manual ALL DEPENDS ${man_page} ${completion})
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completion} DESTINATION share/bash-completion/completions RENAME cyclecast)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Cyclecast maintainers")
  set(CPACK_PACKAGE_DESCRIPTION "Reads unmodified C, C++, Fortran or assembly and a machine file, and gives each
loop's run time, its bottleneck and its scaling over cores.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, libomp-22-dev")  # Run, not linked, so dpkg cannot find them.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "flang-22, gnuplot-nox | gnuplot")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, gfortran, g++-aarch64-linux-gnu")
  include(CPack)
endif()
