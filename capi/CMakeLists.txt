# Builds the library with cargo, and gives spvgen::spvgen. docs/c-api.md describes the settings.
cmake_minimum_required(VERSION 3.20...4.0)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(spvgen VERSION ${version} DESCRIPTION "Read, edit, build, optimise, link and reflect SPIR-V" LANGUAGES C)

include(cmake/cargo.cmake)
include(cmake/targets.cmake)

spvgen_define_targets("${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}" "${PROJECT_BINARY_DIR}" GLOBAL)
add_dependencies(spvgen::static spvgen_cargo)
add_dependencies(spvgen::shared spvgen_cargo)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(SPVGEN_INSTALL "Install spvgen's headers, libraries and packages" ${is_top_level})
if(SPVGEN_INSTALL)
  include(cmake/install.cmake)
endif()
