# The headers and modules, and the tarball of everything that is installed.

install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ DESTINATION include FILES_MATCHING PATTERN *.h PATTERN *.mod)
install(FILES LICENSE DESTINATION share/doc/sheaf)

add_custom_target(sheaf-demo)
add_custom_target(sheaf-product)
foreach(target sheaf-command hipcc hicblas openacc sheaf-legendre sheaf-legendre-mpi)
  if(TARGET ${target})
    add_dependencies(sheaf-product ${target})
    if(target MATCHES legendre)
      add_dependencies(sheaf-demo ${target})
    endif()
  endif()
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR "")
  string(TOLOWER sheaf-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
  include(CPack)
endif()
