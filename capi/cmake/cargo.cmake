# The target spvgen_cargo, which leaves the libraries in the binary folder, and the spvgen_*
# variables that name them and what they link to.

set(cargo_home "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin")
find_program(SPVGEN_CARGO cargo PATHS ${cargo_home} REQUIRED)
get_filename_component(cargo_folder "${SPVGEN_CARGO}" DIRECTORY)
find_program(SPVGEN_RUSTC rustc HINTS "${cargo_folder}" REQUIRED)

if(DEFINED ENV{CARGO_TARGET_DIR})
  get_filename_component(default_target_dir "$ENV{CARGO_TARGET_DIR}" ABSOLUTE BASE_DIR "${PROJECT_SOURCE_DIR}/..")
else()
  get_filename_component(default_target_dir "${PROJECT_SOURCE_DIR}/../target" ABSOLUTE)
endif()
set(SPVGEN_CARGO_TARGET_DIR "${default_target_dir}" CACHE PATH "Where cargo builds spvgen")
set(SPVGEN_CARGO_PROFILE release CACHE STRING "The cargo profile of spvgen: release, or dev to build quickly")
set(SPVGEN_RUST_TARGET "" CACHE STRING "The Rust target triple, when cross-compiling")

if(CMAKE_CROSSCOMPILING AND NOT SPVGEN_RUST_TARGET)
  message(FATAL_ERROR "To cross-compile spvgen, set SPVGEN_RUST_TARGET to a triple of `rustup target list`")
endif()
set(target_flag "")
if(SPVGEN_RUST_TARGET)
  set(target_flag "--target=${SPVGEN_RUST_TARGET}")
endif()
string(REGEX REPLACE "^dev$" debug profile_folder "${SPVGEN_CARGO_PROFILE}")
set(built "${SPVGEN_CARGO_TARGET_DIR}/${SPVGEN_RUST_TARGET}/${profile_folder}")

set(spvgen_static_file "${CMAKE_STATIC_LIBRARY_PREFIX}spvgen${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(spvgen_shared_file "${CMAKE_SHARED_LIBRARY_PREFIX}spvgen${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(spvgen_import_file "")
if(WIN32)
  set(spvgen_shared_file spvgen.dll)
  set(spvgen_import_file "${CMAKE_STATIC_LIBRARY_PREFIX}spvgen.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
endif()

# Only Rust's standard library links to the system, so an empty crate tells what spvgen needs.
file(WRITE "${PROJECT_BINARY_DIR}/probe.rs" "")
execute_process(
  COMMAND "${SPVGEN_RUSTC}" ${target_flag} --crate-type=staticlib --print=native-static-libs --color=never
          -o "${PROJECT_BINARY_DIR}/probe.out" "${PROJECT_BINARY_DIR}/probe.rs"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  ERROR_VARIABLE answer)
file(REMOVE "${PROJECT_BINARY_DIR}/probe.rs" "${PROJECT_BINARY_DIR}/probe.out")
if(NOT answer MATCHES "native-static-libs: ([^\r\n]*)")
  message(FATAL_ERROR "rustc did not name the system's libraries:\n${answer}")
endif()
string(REGEX MATCHALL "(-framework )?[^ ]+" spvgen_system_libraries "${CMAKE_MATCH_1}")
# The program chooses its own C runtime.
list(FILTER spvgen_system_libraries EXCLUDE REGEX "^/defaultlib:|^(msvcrt|libcmt)\\.lib$")

set(originals ${spvgen_static_file} ${spvgen_shared_file} ${spvgen_import_file})
list(TRANSFORM originals PREPEND "${PROJECT_BINARY_DIR}/" OUTPUT_VARIABLE copies)
list(TRANSFORM originals PREPEND "${built}/")

# Cargo decides what is out of date. It cannot reach make's job server, and would warn of that.
add_custom_target(spvgen_cargo ALL
  COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MFLAGS
          "${SPVGEN_CARGO}" build --locked --package spvgen-capi --profile "${SPVGEN_CARGO_PROFILE}"
          --target-dir "${SPVGEN_CARGO_TARGET_DIR}" ${target_flag}
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${originals} "${PROJECT_BINARY_DIR}"
  BYPRODUCTS ${copies}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)
