// The parts of HIP's kernel language that are the same on every target.
#pragma once

#include <limits.h>  // It comes with ROCm's headers.

#include "../../hip/hip_runtime.h"

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(variable) variable
#define HIP_DYNAMIC_SHARED(Type, name) extern __shared__ Type name[];

// clang-format off
#define hipLaunchKernelGGL(kernel, ...) SHEAF_LAUNCH((kernel), __VA_ARGS__)
#define SHEAF_LAUNCH(kernel, grid, block, shared_bytes, stream, ...)  \
  do {                                                                \
    kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__); \
  } while (0)
// clang-format on

// These attributes steer AMD's code generator.
#define amdgpu_flat_work_group_size(...)
#define amdgpu_num_sgpr(...)
#define amdgpu_num_vgpr(...)
#define amdgpu_waves_per_eu(...)

// Clang's hints that data need not stay in the cache.
#define __builtin_nontemporal_load(...) (*(__VA_ARGS__))
#define __builtin_nontemporal_store(value, ...) static_cast<void>(*(__VA_ARGS__) = (value))

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)

#ifdef __HIP_DEVICE_COMPILE__
#define SHEAF_ON_DEVICE 1
#else
#define SHEAF_ON_DEVICE 0
#endif
#define __HIP_ARCH_HAS_GLOBAL_INT32_ATOMICS__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_GLOBAL_FLOAT_ATOMIC_EXCH__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_INT32_ATOMICS__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_FLOAT_ATOMIC_EXCH__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_FLOAT_ATOMIC_ADD__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_SHARED_INT64_ATOMICS__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_DOUBLES__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_VOTE__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_BALLOT__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_SHUFFLE__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_THREAD_FENCE_SYSTEM__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_3DGRID__ SHEAF_ON_DEVICE
#define __HIP_ARCH_HAS_WARP_FUNNEL_SHIFT__ 0
#define __HIP_ARCH_HAS_SYNC_THREAD_EXT__ 0
#define __HIP_ARCH_HAS_SURFACE_FUNCS__ 0
#define __HIP_ARCH_HAS_DYNAMIC_PARALLEL__ 0

struct hipFuncAttributes {
  int binaryVersion;
  int cacheModeCA;
  size_t constSizeBytes;
  size_t localSizeBytes;
  int maxDynamicSharedSizeBytes;
  int maxThreadsPerBlock;
  int numRegs;
  int preferredShmemCarveout;
  int ptxVersion;
  size_t sharedSizeBytes;
};

enum hipFuncAttribute {
  hipFuncAttributeMaxDynamicSharedMemorySize = 8,
  hipFuncAttributePreferredSharedMemoryCarveout = 9,
  hipFuncAttributeMax
};
