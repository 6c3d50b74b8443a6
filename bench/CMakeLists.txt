# The peers are whichever of these libraries the machine has. Sheaf itself links none of them.
find_package(CLI11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenBLAS QUIET IMPORTED_TARGET openblas)
pkg_check_modules(MKL QUIET IMPORTED_TARGET mkl-dynamic-lp64-gomp)

file(GLOB sources CONFIGURE_DEPENDS *.cpp workloads/*.cpp)
add_executable(sheaf-benchmark ${sources})
target_include_directories(sheaf-benchmark PRIVATE .)
target_link_libraries(sheaf-benchmark PRIVATE sheaf-calls sheaf-matrix-market CLI11::CLI11 OpenMP::OpenMP_CXX)

if(OpenBLAS_FOUND)
  file(GLOB openblas_peers CONFIGURE_DEPENDS peers/openblas*.cpp)
  target_sources(sheaf-benchmark PRIVATE ${openblas_peers})
  target_link_libraries(sheaf-benchmark PRIVATE PkgConfig::OpenBLAS)
endif()

# After OpenBLAS, since both define CBLAS's functions and the first one linked provides them.
if(MKL_FOUND)
  file(GLOB mkl_peers CONFIGURE_DEPENDS peers/mkl*.cpp)
  target_sources(sheaf-benchmark PRIVATE ${mkl_peers})
  target_link_libraries(sheaf-benchmark PRIVATE PkgConfig::MKL)
endif()

if(SHEAF_CUDA)
  sheaf_cuda_objects(sheaf-benchmark-cub peers/cub.cu)
  target_include_directories(sheaf-benchmark-cub PRIVATE .)
  file(GLOB cuda_peers CONFIGURE_DEPENDS peers/cu*.cpp)
  target_sources(sheaf-benchmark PRIVATE ${cuda_peers} $<TARGET_OBJECTS:sheaf-benchmark-cub>)
  set_target_properties(sheaf-benchmark PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(sheaf-benchmark PRIVATE CUDA::cublas CUDA::cusparse CUDA::cudart)
endif()
