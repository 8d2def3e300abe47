cmake_minimum_required(VERSION 3.20...4.0)
project(spvgen_examples LANGUAGES C CXX)

# An installed copy if CMAKE_PREFIX_PATH or spvgen_DIR names one, and otherwise the one next door.
if(EXISTS "${PROJECT_SOURCE_DIR}/../include/spvgen.h")
  find_package(spvgen CONFIG QUIET NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
  if(NOT spvgen_FOUND)
    add_subdirectory(.. spvgen)
  endif()
else()
  find_package(spvgen CONFIG REQUIRED)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# The generator expression keeps a folder for each configuration out of the path.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
if(MSVC)
  add_compile_options(/W4 /D_CRT_SECURE_NO_WARNINGS)
else()
  add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow)
endif()

link_libraries(spvgen::spvgen)
add_executable(optimize optimize.c)
add_executable(pass pass.cpp)
add_executable(recompiler recompiler.cpp)
