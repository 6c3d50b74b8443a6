# What enable_language(HIP) links to every target that has HIP sources.
if(NOT TARGET hip-lang::device)
  get_filename_component(_sheaf_library "${CMAKE_CURRENT_LIST_DIR}/../../libsheaf.so" ABSOLUTE)
  add_library(hip-lang::device SHARED IMPORTED GLOBAL)
  set_target_properties(hip-lang::device PROPERTIES IMPORTED_LOCATION "${_sheaf_library}" IMPORTED_SONAME libsheaf.so)
  unset(_sheaf_library)
endif()
set(_CMAKE_HIP_DEVICE_RUNTIME_TARGET hip-lang::device)
