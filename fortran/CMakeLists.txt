# The hipfort modules, and apart from them those of HICBLAS and HICFFT: ecTrans has modules of those names, so they are
# on a program's path only if it asks.
option(SHEAF_OPENACC "Build the HICBLAS and HICFFT modules with OpenACC" OFF)

function(sheaf_fortran_library target folder)
  add_library(${target} STATIC ${ARGN})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/${folder})
  set_target_properties(${target} PROPERTIES Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/include/${folder})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/${folder}>
                                              $<INSTALL_INTERFACE:include/${folder}>)
  install(TARGETS ${target} EXPORT Sheaf DESTINATION lib)
endfunction()

file(GLOB modules CONFIGURE_DEPENDS hipfort/*.f90 hipfort/*.c ${SHEAF_GENERATED}/fortran/*.f90)
sheaf_fortran_library(hipfort hipfort/amdgcn ${modules})
add_library(Sheaf::hipfort ALIAS hipfort)
set_target_properties(hipfort PROPERTIES OUTPUT_NAME hipfort-amdgcn)
target_link_libraries(hipfort PUBLIC sheaf)
# The wrappers only forward, and optimising their hundreds takes minutes. Some of hipfort's dummies have no effect.
target_compile_options(hipfort PRIVATE "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-O0;-Wno-unused-dummy-argument>")

# sections.c reads this Fortran compiler's descriptors. The header is copied, because the others in its folder are not
# for every C compiler.
file(REAL_PATH ${CMAKE_Fortran_COMPILER} compiler)
cmake_path(REPLACE_FILENAME compiler ../include/flang OUTPUT_VARIABLE flang_headers)
find_file(SHEAF_FORTRAN_BINDING ISO_Fortran_binding.h REQUIRED NO_DEFAULT_PATH
          PATHS ${flang_headers} ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES})
configure_file(${SHEAF_FORTRAN_BINDING} binding/ISO_Fortran_binding.h COPYONLY)
target_include_directories(hipfort SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/binding)

file(GLOB modules CONFIGURE_DEPENDS hicblas/*.[fF]90)
sheaf_fortran_library(hicblas hicblas ${modules})
add_library(Sheaf::hicblas ALIAS hicblas)
set_target_properties(hicblas PROPERTIES OUTPUT_NAME sheaf-hicblas)
target_link_libraries(hicblas PUBLIC hipfort)

# ecTrans expects openacc_lib from its compiler, so ROCm's targets bring that one module without the others.
sheaf_fortran_library(openacc openacc hicblas/openacc_lib.F90)
add_library(Sheaf::openacc ALIAS openacc)
set_target_properties(openacc PROPERTIES OUTPUT_NAME sheaf-openacc)

if(SHEAF_OPENACC)
  find_package(OpenACC) # REQUIRED would ask it of the C and C++ compilers too.
  if(NOT OpenACC_Fortran_FOUND)
    message(FATAL_ERROR "SHEAF_OPENACC is on, but ${CMAKE_Fortran_COMPILER} has no OpenACC.")
  endif()
  target_compile_options(hicblas PRIVATE ${OpenACC_Fortran_OPTIONS})
  target_compile_options(openacc PRIVATE ${OpenACC_Fortran_OPTIONS})
  target_link_options(hicblas INTERFACE ${OpenACC_Fortran_OPTIONS})
endif()
