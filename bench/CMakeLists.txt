# The peers are whichever of these libraries the machine has. Sheaf itself links none of them.
find_package(CLI11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenBLAS QUIET IMPORTED_TARGET openblas)

file(GLOB sources CONFIGURE_DEPENDS *.cpp workloads/*.cpp)
add_executable(sheaf-benchmark ${sources})
target_include_directories(sheaf-benchmark PRIVATE .)
target_link_libraries(sheaf-benchmark PRIVATE sheaf CLI11::CLI11 OpenMP::OpenMP_CXX ZLIB::ZLIB)

if(OpenBLAS_FOUND)
  target_sources(sheaf-benchmark PRIVATE peers/openblas.cpp)
  target_link_libraries(sheaf-benchmark PRIVATE PkgConfig::OpenBLAS)
endif()

if(SHEAF_CUDA)
  sheaf_cuda_objects(sheaf-benchmark-cub peers/cub.cu)
  target_include_directories(sheaf-benchmark-cub PRIVATE .)
  target_sources(sheaf-benchmark PRIVATE peers/cublas.cpp peers/cusparse.cpp $<TARGET_OBJECTS:sheaf-benchmark-cub>)
  set_target_properties(sheaf-benchmark PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(sheaf-benchmark PRIVATE CUDA::cublas CUDA::cusparse CUDA::cudart)
endif()
