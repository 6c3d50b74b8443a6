// The functions of HIP's runtime that name a kernel or a device variable. Only the runtime that nvcc's code has
// registered those with knows them, so these are inline.
#pragma once

#include "../../kernel_target.h"

namespace sheaf_cuda {

/// Makes a call of CUDA's if that is the back end, and reports it as HIP's, which numbers its errors alike.
template <class... Parameters, class... Arguments>
hipError_t call(const char* routine, cudaError_t (*function)(Parameters...), Arguments... arguments) {
  if (const hipError_t refusal = sheaf_kernel_check_target("cuda")) return refusal;
  const cudaError_t error = function(arguments...);
  if (error == cudaSuccess) return hipSuccess;
  return sheaf_kernel_set_error(static_cast<hipError_t>(error), routine, cudaGetErrorString(error));
}

/// A kernel, or the address that stands for one.
struct Kernel {
  template <class Function>
  Kernel(Function* function) : address(reinterpret_cast<const void*>(function)) {}
  Kernel(decltype(nullptr)) {}

  const void* address = nullptr;
};

/// A device variable, or its address as a void pointer.
struct Symbol {
  template <class T>
  Symbol(const T& variable) : address(const_cast<const void*>(static_cast<const volatile void*>(&variable))) {}
  Symbol(const void* given) : address(given) {}

  const void* address;
};

}  // namespace sheaf_cuda
