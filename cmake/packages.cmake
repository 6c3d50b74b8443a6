# The CMake and pkg-config packages, under Sheaf's name and under ROCm's.
include(CMakePackageConfigHelpers)

install(EXPORT Sheaf NAMESPACE Sheaf:: FILE sheaf-config.cmake DESTINATION lib/cmake/sheaf)

# Sets <name>_major, _minor and _patch from a public header's macros.
function(sheaf_read_version name header macro)
  file(READ ${PROJECT_BINARY_DIR}/include/${header} text)
  foreach(part major minor patch)
    string(TOUPPER ${part} suffix)
    string(REGEX MATCH "${macro}_${suffix} ([0-9]+)" found "${text}")
    set(${name}_${part} ${CMAKE_MATCH_1} PARENT_SCOPE)
  endforeach()
endfunction()

sheaf_read_version(hip hip/hip_version.h HIP_VERSION)
sheaf_read_version(rocm rocm-core/rocm_version.h ROCM_VERSION)

# Builds read ROCm's release from this file. After the dash comes the number of the build.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/.info/version CONTENT "${rocm_major}.${rocm_minor}.${rocm_patch}-0\n")
install(FILES ${PROJECT_BINARY_DIR}/.info/version DESTINATION .info)

# PROVIDES lists the package's targets. LIBS are its linker flags, apart from -lsheaf.
function(sheaf_package package version)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "CFLAGS;LIBS" PROVIDES)
  set(folder ${PROJECT_BINARY_DIR}/packages)
  write_basic_package_version_file(${folder}/${package}-config-version.cmake VERSION ${version}
                                   COMPATIBILITY AnyNewerVersion)
  install(FILES ${folder}/${package}-config-version.cmake DESTINATION lib/cmake/${package})
  configure_file(cmake/package.pc.in ${folder}/${package}.pc @ONLY)
  install(FILES ${folder}/${package}.pc DESTINATION lib/pkgconfig)
  if(NOT arg_PROVIDES)
    return()
  endif()
  string(TOUPPER ${package} upper_case)
  set(prefix "\${CMAKE_CURRENT_LIST_DIR}/../../..")
  configure_file(cmake/rocm-config.cmake.in ${folder}/${package}-config.cmake @ONLY)
  install(FILES ${folder}/${package}-config.cmake DESTINATION lib/cmake/${package})
  # A project that builds Sheaf as a part of itself finds the packages here.
  if(NOT PROJECT_IS_TOP_LEVEL)
    set(prefix ${PROJECT_BINARY_DIR})
    configure_file(cmake/rocm-config.cmake.in ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake @ONLY)
    file(COPY ${folder}/${package}-config-version.cmake DESTINATION ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR})
  endif()
endfunction()

sheaf_package(sheaf ${PROJECT_VERSION})
sheaf_package(hip ${hip_major}.${hip_minor}.${hip_patch} PROVIDES hip::host)
sheaf_package(rocblas 4.2.1 PROVIDES roc::rocblas)
sheaf_package(hipblas 2.2.0 PROVIDES roc::hipblas)
sheaf_package(hipsparse 3.1.1 PROVIDES roc::hipsparse hip::hipsparse)
sheaf_package(rocthrust 3.1.0 PROVIDES roc::rocthrust) # hipcc finds Thrust itself.
sheaf_package(rocsparse 3.2.0 PROVIDES roc::rocsparse)
sheaf_package(rocsolver 3.26.0 PROVIDES roc::rocsolver)
sheaf_package(hipsolver 2.2.0 PROVIDES roc::hipsolver)
sheaf_package(hipfft 1.0.15 PROVIDES hip::hipfft)
sheaf_package(rocfft 1.0.29 PROVIDES roc::rocfft)
sheaf_package(rocrand 3.1.0 PROVIDES roc::rocrand)
sheaf_package(hiprand 2.11.0 PROVIDES hip::hiprand)
sheaf_package(hipfort 0.4.0 PROVIDES hipfort::hip hipfort::rocblas hipfort::hipblas hipfort::hipsparse
              hipfort::rocsparse hipfort::rocsolver hipfort::hipsolver hipfort::hipfft hipfort::rocfft
              hipfort::rocrand hipfort::hiprand hipfort::roctx
              CFLAGS "-I\${prefix}/include/hipfort/amdgcn" LIBS -lhipfort-amdgcn)

install(FILES cmake/rocm-targets.cmake DESTINATION lib/cmake/sheaf)
if(NOT PROJECT_IS_TOP_LEVEL)
  set(_sheaf_scope GLOBAL)
  include(cmake/rocm-targets.cmake)
endif()
