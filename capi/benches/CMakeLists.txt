cmake_minimum_required(VERSION 3.20...4.0)
project(spvgen_benches LANGUAGES C CXX)

add_subdirectory(.. spvgen)
add_executable(build build.cpp)
target_compile_features(build PRIVATE cxx_std_17)
target_link_libraries(build PRIVATE spvgen::spvgen)
