cmake_minimum_required(VERSION 3.25)
project(Sheaf VERSION 0.1.0 LANGUAGES C CXX Fortran
        DESCRIPTION "ROCm's linear-algebra interfaces for CPUs and NVIDIA GPUs")

option(SHEAF_CUDA "Build the CUDA back end" OFF)
option(SHEAF_WERROR "Treat warnings as errors" OFF)
option(SHEAF_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SHEAF_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(SHEAF_BENCHMARKS "Build the benchmark" ${PROJECT_IS_TOP_LEVEL})

include(cmake/settings.cmake)
include(cmake/generate.cmake)

add_subdirectory(src)
add_subdirectory(fortran)
add_subdirectory(tools)
if(SHEAF_EXAMPLES OR SHEAF_TESTS)
  add_subdirectory(examples)
endif()
if(SHEAF_BENCHMARKS)
  add_subdirectory(bench)
endif()
if(SHEAF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)
