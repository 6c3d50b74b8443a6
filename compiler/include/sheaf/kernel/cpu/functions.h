// The calls of HIP's runtime that take a kernel by its address.
#pragma once

#include "indices.h"

namespace sheaf {
namespace kernel {

/// A __global__ function, or its address as a void pointer.
class Function {
 public:
  template <class T>
  Function(T* function) : address_(reinterpret_cast<const void*>(function)) {}
  Function(decltype(nullptr)) : address_(nullptr) {}

  /// Calls `use` with the kernel's record, or fails if there is none.
  template <class Use>
  hipError_t visit(const char* routine, Use use) const {
    const Kernel* kernel = nullptr;
    const hipError_t error = sheaf_kernel_find(routine, address_, &kernel);
    return error != hipSuccess ? error : use(*kernel);
  }

  hipError_t launch(const char* routine, const Configuration& configuration, void* const* arguments) const {
    return visit(routine,
                 [&](const Kernel& kernel) { return sheaf_kernel_launch(&kernel, &configuration, arguments); });
  }

  /// For a setting that the host has no use for.
  hipError_t check_hint(const char* routine, bool is_valid) const {
    return visit(routine, [=](const Kernel&) {
      return is_valid ? hipSuccess : sheaf_kernel_set_error(hipErrorInvalidValue, routine, "the value is out of range");
    });
  }

 private:
  const void* address_;
};

}  // namespace kernel
}  // namespace sheaf

inline hipError_t hipLaunchKernel(sheaf::kernel::Function function, dim3 grid, dim3 block, void** arguments,
                                  size_t shared_bytes = 0, hipStream_t stream = nullptr) {
  return function.launch(__func__, {grid, block, shared_bytes, stream, false}, arguments);
}

inline hipError_t hipLaunchCooperativeKernel(sheaf::kernel::Function function, dim3 grid, dim3 block, void** arguments,
                                             unsigned int shared_bytes, hipStream_t stream) {
  return function.launch(__func__, {grid, block, shared_bytes, stream, true}, arguments);
}

inline hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, sheaf::kernel::Function function) {
  using namespace sheaf::kernel;
  if (attributes == nullptr) return sheaf_kernel_set_error(hipErrorInvalidValue, __func__, "attr is null");
  return function.visit(__func__, [=](const Kernel& kernel) {
    const size_t used = kernel.static_shared_bytes;
    *attributes = hipFuncAttributes();
    attributes->maxDynamicSharedSizeBytes = used < max_shared_bytes ? max_shared_bytes - used : 0;
    attributes->maxThreadsPerBlock = kernel.launch_bound;
    attributes->sharedSizeBytes = used;
    return hipSuccess;
  });
}

/// As on AMD's GPUs, a kernel may use all of a block's shared memory without asking.
inline hipError_t hipFuncSetAttribute(sheaf::kernel::Function function, hipFuncAttribute attribute, int value) {
  const bool is_size = attribute == hipFuncAttributeMaxDynamicSharedMemorySize &&
                       static_cast<size_t>(value) <= sheaf::kernel::max_shared_bytes;
  const bool is_percentage = attribute == hipFuncAttributePreferredSharedMemoryCarveout && value >= -1 && value <= 100;
  return function.check_hint(__func__, is_size || is_percentage);
}

inline hipError_t hipFuncSetCacheConfig(sheaf::kernel::Function function, hipFuncCache_t preference) {
  return function.check_hint(__func__, static_cast<unsigned int>(preference) <= hipFuncCachePreferEqual);
}

inline hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, sheaf::kernel::Function function,
                                                               int block_size, size_t shared_bytes) {
  return function.visit(__func__, [=](const sheaf::kernel::Kernel& kernel) {
    return sheaf_kernel_occupancy(&kernel, block_size, shared_bytes, blocks);
  });
}

inline hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, sheaf::kernel::Function function,
                                                                        int block_size, size_t shared_bytes,
                                                                        unsigned int /*flags*/ = 0) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, block_size, shared_bytes);
}

/// The largest block that is allowed, and as many of them as fill the device.
inline hipError_t hipOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, sheaf::kernel::Function function,
                                                    size_t shared_bytes = 0, int limit = 0) {
  if (grid_size == nullptr || block_size == nullptr) {
    return sheaf_kernel_set_error(hipErrorInvalidValue, __func__, "gridSize or blockSize is null");
  }
  int processors = 0;
  if (const hipError_t error = hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, 0))
    return error;
  return function.visit(__func__, [=](const sheaf::kernel::Kernel& kernel) {
    const int bound = kernel.launch_bound;
    const int size = limit > 0 && limit < bound ? limit : bound;
    int blocks = 0;
    const hipError_t error = sheaf_kernel_occupancy(&kernel, size, shared_bytes, &blocks);
    *block_size = blocks > 0 ? size : 0;
    *grid_size = blocks * processors;
    return error;
  });
}
