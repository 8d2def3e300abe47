cmake_minimum_required(VERSION 3.20...4.0)
project(spvgen_tests LANGUAGES C CXX)

# The examples use add_subdirectory and find_package, so this takes the third way in.
include(FetchContent)
FetchContent_Declare(spvgen SOURCE_DIR "${PROJECT_SOURCE_DIR}/../.." SOURCE_SUBDIR capi)
FetchContent_MakeAvailable(spvgen)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# So that the warnings hold for spvgen's headers too.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-g -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)

file(GLOB c_sources CONFIGURE_DEPENDS c/*.c)
add_executable(c_tests ${c_sources})
target_link_libraries(c_tests PRIVATE spvgen::shared)

file(GLOB cpp_sources CONFIGURE_DEPENDS cpp/*.cpp)
add_executable(cpp_tests ${cpp_sources})
target_link_libraries(cpp_tests PRIVATE spvgen::spvgen Threads::Threads)
target_compile_options(cpp_tests PRIVATE -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_options(cpp_tests PRIVATE -fsanitize=address,undefined)

add_executable(cpp_tests_without_exceptions ${cpp_sources})
target_link_libraries(cpp_tests_without_exceptions PRIVATE spvgen::shared Threads::Threads)
target_compile_options(cpp_tests_without_exceptions PRIVATE -fno-exceptions -fno-rtti)

# Each program of the manual is compiled, and is run by .ci/capi.
set(manual "${PROJECT_SOURCE_DIR}/../../docs/c-api.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manual}")
file(READ "${manual}" rest)
set(number 0)
while(rest MATCHES "```(c|cpp)\n([^`]*)```(.*)")
  set(rest "${CMAKE_MATCH_3}")
  math(EXPR number "${number} + 1")
  file(GENERATE OUTPUT "manual_${number}.${CMAKE_MATCH_1}" CONTENT "${CMAKE_MATCH_2}")
  add_executable(manual_${number} "${PROJECT_BINARY_DIR}/manual_${number}.${CMAKE_MATCH_1}")
  set_target_properties(manual_${number} PROPERTIES RUNTIME_OUTPUT_DIRECTORY manual)
  target_link_libraries(manual_${number} PRIVATE spvgen::shared)
endwhile()
