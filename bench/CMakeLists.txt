# The peers are whichever of these libraries the machine has. Sheaf itself links none of them.
find_package(CLI11 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB sources CONFIGURE_DEPENDS *.cpp workloads/*.cpp)
add_executable(sheaf-benchmark ${sources})
target_include_directories(sheaf-benchmark PRIVATE .)
target_precompile_headers(sheaf-benchmark PRIVATE ${standard_headers} <random> <regex>)
target_link_libraries(sheaf-benchmark PRIVATE sheaf-harness sheaf-matrix-market CLI11::CLI11 OpenMP::OpenMP_CXX)

# Kernels for the CPU would tie the whole benchmark to that back end, so they are a module that only it loads.
sheaf_hip_objects(kernel_objects cpu SOURCES workloads/own_kernels.hip OPTIONS --offload-arch=cpu -O3 -fopenmp -fPIC)
add_library(sheaf-benchmark-kernels MODULE ${kernel_objects})
set_target_properties(sheaf-benchmark-kernels PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(sheaf-benchmark-kernels PRIVATE sheaf OpenMP::OpenMP_CXX)
target_link_libraries(sheaf-benchmark PRIVATE ${CMAKE_DL_LIBS})
# The program with its modules. As its own dependencies they would be built even for its precompiled header.
add_custom_target(sheaf-benchmarks)
add_dependencies(sheaf-benchmarks sheaf-benchmark sheaf-benchmark-kernels)

# Builds peers/NAME*.cpp if the library is usable. The other arguments are those of sheaf_optional_library.
function(sheaf_cpu_peer name)
  sheaf_optional_library(peer_${name} ${ARGN})
  if(peer_${name}_FOUND)
    file(GLOB peer_sources CONFIGURE_DEPENDS peers/${name}*.cpp)
    target_sources(sheaf-benchmark PRIVATE ${peer_sources})
    # CMake takes a library that is named by its path for an option, and would link it before all the others.
    get_property(options TARGET PkgConfig::peer_${name} PROPERTY INTERFACE_LINK_OPTIONS)
    set_property(TARGET PkgConfig::peer_${name} PROPERTY INTERFACE_LINK_OPTIONS "")
    set_property(TARGET PkgConfig::peer_${name} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${options})
    target_link_libraries(sheaf-benchmark PRIVATE PkgConfig::peer_${name})
  endif()
endfunction()

# LIBXSMM hands large products to BLAS.
sheaf_cpu_peer(libxsmm MODULES libxsmmext openblas HEADER libxsmm.h SYMBOLS libxsmm_dmmdispatch)
sheaf_cpu_peer(openblas MODULES openblas HEADER cblas.h SYMBOLS openblas_get_config)
sheaf_cpu_peer(fftw MODULES fftw3 fftw3f HEADER fftw3.h SYMBOLS fftw_execute fftwf_execute)
# After OpenBLAS and FFTW: MKL defines their functions too, and the first library provides them.
sheaf_cpu_peer(mkl MODULES mkl-dynamic-lp64-gomp HEADER mkl_spblas.h SYMBOLS mkl_sparse_order)
sheaf_cpu_peer(graphblas MODULES GraphBLAS HEADER GraphBLAS.h SYMBOLS GxB_Matrix_Option_set_INT32)

if(SHEAF_CUDA)
  # Likewise for the GPU. Both twins are for sm_80, or come from its PTX.
  sheaf_hip_objects(twin_objects cuda SOURCES workloads/twins.hip OPTIONS --offload-arch=sm_80 -fPIC)
  add_library(sheaf-benchmark-hip-twins MODULE ${twin_objects})
  set_target_properties(sheaf-benchmark-hip-twins PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(sheaf-benchmark-hip-twins PRIVATE sheaf)
  add_library(sheaf-benchmark-cuda-twins MODULE peers/twins.cu)
  set_target_properties(sheaf-benchmark-cuda-twins PROPERTIES CUDA_ARCHITECTURES 80)
  add_dependencies(sheaf-benchmarks sheaf-benchmark-hip-twins sheaf-benchmark-cuda-twins)

  sheaf_cuda_objects(sheaf-benchmark-cub peers/cub.cu)
  target_include_directories(sheaf-benchmark-cub PRIVATE .)
  file(GLOB cuda_peers CONFIGURE_DEPENDS peers/cu*.cpp)
  target_sources(sheaf-benchmark PRIVATE ${cuda_peers} $<TARGET_OBJECTS:sheaf-benchmark-cub>)
  set_target_properties(sheaf-benchmark PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(sheaf-benchmark PRIVATE CUDA::cublas CUDA::cufft CUDA::curand CUDA::cusolver CUDA::cusparse
                                                CUDA::cudart)
endif()
