# The headers, the libraries, and packages for find_package and pkg-config. All can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/${spvgen_static_file}" TYPE LIB)
if(spvgen_import_file)
  install(FILES "${PROJECT_BINARY_DIR}/${spvgen_import_file}" TYPE LIB)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/${spvgen_shared_file}" TYPE BIN)
else()
  install(PROGRAMS "${PROJECT_BINARY_DIR}/${spvgen_shared_file}" TYPE LIB)
endif()

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/spvgen")
set(package "${PROJECT_BINARY_DIR}/package")
configure_package_config_file(cmake/spvgenConfig.cmake.in "${package}/spvgenConfig.cmake"
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR)
write_basic_package_version_file("${package}/spvgenConfigVersion.cmake" COMPATIBILITY SameMinorVersion)
install(FILES "${package}/spvgenConfig.cmake" "${package}/spvgenConfigVersion.cmake" cmake/targets.cmake
  DESTINATION "${package_dir}")

file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN spvgen_system_libraries " " pc_system_libraries)
configure_file(cmake/spvgen.pc.in "${package}/spvgen.pc" @ONLY)
install(FILES "${package}/spvgen.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
