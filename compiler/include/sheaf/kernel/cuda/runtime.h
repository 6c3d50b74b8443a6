// The functions of HIP's runtime that name a kernel or a device variable. Only the runtime that nvcc's code has
// registered those with knows them, so these are inline.
#pragma once

#include "../../kernel_target.h"

namespace sheaf_cuda {

/// Makes a call of CUDA's if that is the back end, and reports it as HIP's, which numbers its errors alike.
template <class Call>
hipError_t call(const char* routine, Call function) {
  if (const hipError_t refusal = sheaf_kernel_check_target("cuda")) return refusal;
  const cudaError_t error = function();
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
  Symbol(const T& variable) : address((const void*)&variable) {}  // This cast alone drops a __restrict__ too.
  Symbol(const void* given) : address(given) {}

  const void* address;
};

}  // namespace sheaf_cuda

inline hipError_t hipLaunchKernel(sheaf_cuda::Kernel kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0,
                                  hipStream_t stream = nullptr) {
  // imports.h checks and reports this one, as it does for <<<>>>.
  return static_cast<hipError_t>(cudaLaunchKernel(kernel.address, grid, block, arguments, shared, stream));
}

inline hipError_t hipLaunchCooperativeKernel(sheaf_cuda::Kernel kernel, dim3 grid, dim3 block, void** arguments,
                                             unsigned int shared, hipStream_t stream) {
  return sheaf_cuda::call(
      __func__, [&] { return cudaLaunchCooperativeKernel(kernel.address, grid, block, arguments, shared, stream); });
}

inline hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, sheaf_cuda::Kernel kernel) {
  return sheaf_cuda::call(__func__, [&] {
    cudaFuncAttributes found;
    const cudaError_t error =
        attributes != nullptr ? cudaFuncGetAttributes(&found, kernel.address) : cudaErrorInvalidValue;
    if (error != cudaSuccess) return error;
    *attributes = {found.binaryVersion,
                   found.cacheModeCA,
                   found.constSizeBytes,
                   found.localSizeBytes,
                   found.maxDynamicSharedSizeBytes,
                   found.maxThreadsPerBlock,
                   found.numRegs,
                   found.preferredShmemCarveout,
                   found.ptxVersion,
                   found.sharedSizeBytes};
    return error;
  });
}

inline hipError_t hipFuncSetAttribute(sheaf_cuda::Kernel kernel, hipFuncAttribute attribute, int value) {
  return sheaf_cuda::call(
      __func__, [&] { return cudaFuncSetAttribute(kernel.address, static_cast<cudaFuncAttribute>(attribute), value); });
}

inline hipError_t hipFuncSetCacheConfig(sheaf_cuda::Kernel kernel, hipFuncCache_t preference) {
  return sheaf_cuda::call(
      __func__, [&] { return cudaFuncSetCacheConfig(kernel.address, static_cast<cudaFuncCache>(preference)); });
}

inline hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, sheaf_cuda::Kernel kernel,
                                                                        int threads, size_t shared,
                                                                        unsigned int flags = 0) {
  return sheaf_cuda::call(__func__, [&] {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel.address, threads, shared, flags);
  });
}

inline hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, sheaf_cuda::Kernel kernel, int threads,
                                                               size_t shared) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared);
}

inline hipError_t hipOccupancyMaxPotentialBlockSize(int* blocks, int* threads, sheaf_cuda::Kernel kernel,
                                                    size_t shared = 0, int most_threads = 0) {
  return sheaf_cuda::call(__func__, [&] {
    return cudaOccupancyMaxPotentialBlockSize(blocks, threads, kernel.address, shared, most_threads);
  });
}

inline hipError_t hipGetSymbolAddress(void** address, sheaf_cuda::Symbol symbol) {
  return sheaf_cuda::call(__func__, [&] { return cudaGetSymbolAddress(address, symbol.address); });
}

inline hipError_t hipGetSymbolSize(size_t* bytes, sheaf_cuda::Symbol symbol) {
  return sheaf_cuda::call(__func__, [&] { return cudaGetSymbolSize(bytes, symbol.address); });
}

inline hipError_t hipMemcpyToSymbol(sheaf_cuda::Symbol symbol, const void* from, size_t bytes, size_t offset = 0,
                                    hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return sheaf_cuda::call(__func__, [&] {
    return cudaMemcpyToSymbol(symbol.address, from, bytes, offset, static_cast<cudaMemcpyKind>(kind));
  });
}

inline hipError_t hipMemcpyFromSymbol(void* to, sheaf_cuda::Symbol symbol, size_t bytes, size_t offset = 0,
                                      hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return sheaf_cuda::call(__func__, [&] {
    return cudaMemcpyFromSymbol(to, symbol.address, bytes, offset, static_cast<cudaMemcpyKind>(kind));
  });
}

inline hipError_t hipMemcpyToSymbolAsync(sheaf_cuda::Symbol symbol, const void* from, size_t bytes, size_t offset,
                                         hipMemcpyKind kind, hipStream_t stream = nullptr) {
  return sheaf_cuda::call(__func__, [&] {
    return cudaMemcpyToSymbolAsync(symbol.address, from, bytes, offset, static_cast<cudaMemcpyKind>(kind), stream);
  });
}

inline hipError_t hipMemcpyFromSymbolAsync(void* to, sheaf_cuda::Symbol symbol, size_t bytes, size_t offset,
                                           hipMemcpyKind kind, hipStream_t stream = nullptr) {
  return sheaf_cuda::call(__func__, [&] {
    return cudaMemcpyFromSymbolAsync(to, symbol.address, bytes, offset, static_cast<cudaMemcpyKind>(kind), stream);
  });
}
