# How CUDA sources are compiled: to machine code for Ampere and Hopper, and to PTX for whatever comes later.
# The flags are spelt out because CMake 3.25 knows neither sm_90a nor nvcc's C++20.
set(CMAKE_CUDA_ARCHITECTURES 80) # Only for CMake's own test of the compiler.
enable_language(CUDA)
find_package(CUDAToolkit 12.5 REQUIRED)
set(CMAKE_CUDA_STANDARD_DEFAULT "")

function(sheaf_cuda_objects target)
  add_library(${target} OBJECT ${ARGN})
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES OFF CUDA_VISIBILITY_PRESET hidden)
  target_compile_options(${target} PRIVATE -std=c++20 -lineinfo -Xcompiler=-Wall,-Wextra -Xfatbin=-compress-all
                         "-gencode=arch=compute_80,code=[sm_80,compute_80]" -gencode=arch=compute_90a,code=sm_90a)
endfunction()
