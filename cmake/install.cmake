# The headers and modules, and the package files under Sheaf's name and under ROCm's.
include(CMakePackageConfigHelpers)

install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ DESTINATION include FILES_MATCHING PATTERN *.h PATTERN *.mod)
install(FILES LICENSE DESTINATION share/doc/sheaf)
install(EXPORT Sheaf NAMESPACE Sheaf:: FILE sheaf-config.cmake DESTINATION lib/cmake/sheaf)

# `provides` lists the package's targets, each of which stands for Sheaf::<target>.
function(sheaf_package package version target provides)
  set(folder ${PROJECT_BINARY_DIR}/packages)
  write_basic_package_version_file(${folder}/${package}-config-version.cmake VERSION ${version}
                                   COMPATIBILITY AnyNewerVersion)
  install(FILES ${folder}/${package}-config-version.cmake DESTINATION lib/cmake/${package})
  if(provides)
    configure_file(cmake/rocm-config.cmake.in ${folder}/${package}-config.cmake @ONLY)
    install(FILES ${folder}/${package}-config.cmake DESTINATION lib/cmake/${package})
  endif()
  if(target STREQUAL hipfort)
    set(cflags "-I\${prefix}/include/hipfort/amdgcn")
    set(libs -lhipfort-amdgcn)
  endif()
  configure_file(cmake/package.pc.in ${folder}/${package}.pc @ONLY)
  install(FILES ${folder}/${package}.pc DESTINATION lib/pkgconfig)
endfunction()

sheaf_package(sheaf ${PROJECT_VERSION} sheaf "")
sheaf_package(hip 6.2.41134 sheaf hip::host)
sheaf_package(rocblas 4.2.1 sheaf roc::rocblas)
sheaf_package(hipblas 2.2.0 sheaf roc::hipblas)
sheaf_package(hipsparse 3.1.1 sheaf "roc::hipsparse;hip::hipsparse")
sheaf_package(hipfort 0.4.0 hipfort "hipfort::hip;hipfort::rocblas;hipfort::hipblas;hipfort::hipsparse")
