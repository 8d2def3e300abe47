# spvgen::static, spvgen::shared, and spvgen::spvgen for the one that SPVGEN_SHARED or else
# BUILD_SHARED_LIBS chooses. The build tree and an installed copy both define them here.
function(spvgen_define_targets include_dir library_dir dll_dir)
  add_library(spvgen::static STATIC IMPORTED ${ARGN})
  set_target_properties(spvgen::static PROPERTIES
    IMPORTED_LOCATION "${library_dir}/${spvgen_static_file}"
    INTERFACE_INCLUDE_DIRECTORIES "${include_dir}"
    INTERFACE_LINK_LIBRARIES "${spvgen_system_libraries}")

  add_library(spvgen::shared SHARED IMPORTED ${ARGN})
  set_target_properties(spvgen::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${include_dir}")
  if(spvgen_import_file)
    set_target_properties(spvgen::shared PROPERTIES
      IMPORTED_LOCATION "${dll_dir}/${spvgen_shared_file}"
      IMPORTED_IMPLIB "${library_dir}/${spvgen_import_file}")
  else()
    set(soname "${spvgen_shared_file}")
    if(APPLE)
      set(soname "@rpath/${soname}")
    endif()
    set_target_properties(spvgen::shared PROPERTIES
      IMPORTED_LOCATION "${library_dir}/${spvgen_shared_file}"
      IMPORTED_SONAME "${soname}")
  endif()

  if(NOT DEFINED SPVGEN_SHARED)
    set(SPVGEN_SHARED "${BUILD_SHARED_LIBS}")
  endif()
  add_library(spvgen::spvgen INTERFACE IMPORTED ${ARGN})
  if(SPVGEN_SHARED)
    target_link_libraries(spvgen::spvgen INTERFACE spvgen::shared)
  else()
    target_link_libraries(spvgen::spvgen INTERFACE spvgen::static)
  endif()
endfunction()
