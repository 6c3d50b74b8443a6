# ROCm's targets, in terms of Sheaf's.

function(_sheaf_stand_in names)
  foreach(name IN LISTS names)
    if(NOT TARGET ${name})
      add_library(${name} INTERFACE IMPORTED ${_sheaf_scope})
      target_link_libraries(${name} INTERFACE ${ARGN})
    endif()
  endforeach()
endfunction()

_sheaf_stand_in(hip::host Sheaf::sheaf Sheaf::openacc)
_sheaf_stand_in("hip::amdhip64;roc::rocblas;roc::hipblas;roc::hipsparse;hip::hipsparse" hip::host)
_sheaf_stand_in("hipfort::hip;hipfort::rocblas;hipfort::hipblas;hipfort::hipsparse" Sheaf::hipfort)
if(TARGET Sheaf::hipfft)
  _sheaf_stand_in(hip::hipfft Sheaf::hipfft hip::host)
  _sheaf_stand_in(roc::rocfft hip::host)
  _sheaf_stand_in(hipfort::hipfft Sheaf::hipfort Sheaf::hipfft)
endif()
