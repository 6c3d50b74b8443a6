add_subdirectory(rewrite)

file(GLOB sources CONFIGURE_DEPENDS driver/*.cpp)
add_executable(hipcc ${sources})
target_include_directories(hipcc PRIVATE . ${PROJECT_BINARY_DIR}/include)
target_compile_options(hipcc PRIVATE ${light_optimisation})
target_precompile_headers(hipcc PRIVATE <algorithm> <filesystem> <optional> <string> <vector>)
target_compile_definitions(hipcc PRIVATE SHEAF_VERSION="${PROJECT_VERSION}" SHEAF_BUILT_WITH_CXX="${CMAKE_CXX_COMPILER}"
                                         SHEAF_BUILT_WITH_NVCC="${CMAKE_CUDA_COMPILER}")
target_link_libraries(hipcc PRIVATE sheaf-rewrite)
install(TARGETS hipcc DESTINATION bin)

# The driver's other names. CMake refuses a HIP compiler that is called hipcc, and looks for clang++.
foreach(name bin/hipconfig bin/rocm_agent_enumerator bin/amdclang++ llvm/bin/clang++)
  cmake_path(GET name PARENT_PATH folder)
  file(RELATIVE_PATH driver /${folder} /bin/hipcc)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(CREATE_LINK ${driver} ${PROJECT_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${name} DESTINATION ${folder})
endforeach()

foreach(file hip-lang/hip-lang-config.cmake hip/FindHIP.cmake)
  cmake_path(GET file FILENAME name)
  cmake_path(GET file PARENT_PATH package)
  configure_file(cmake/${name} ${PROJECT_BINARY_DIR}/lib/cmake/${file} COPYONLY)
  install(FILES cmake/${name} DESTINATION lib/cmake/${package})
endforeach()
