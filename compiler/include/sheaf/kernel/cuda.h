// HIP's kernel language in terms of CUDA's. hipcc includes this first in every source that nvcc compiles.
#pragma once
#pragma GCC system_header

// For warps in lock step, the toolkit's headers must keep to Pascal's instructions.
#ifdef SHEAF_PASCAL
#undef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ 600
#ifdef __CUDA_ARCH__
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 600
#endif
#endif

// The C++ library's assertions call a function of the host's, even in the constexpr functions that kernels may use.
#include <cstddef>
#if defined(__CUDA_ARCH__) && defined(__glibcxx_assert)
#undef __glibcxx_assert
#define __glibcxx_assert(condition)
#endif

// nvcc would include CUDA's runtime before this file, but hipcc defines that header's guard. So HIP's warpSize, which
// is a constant expression, can take the place of CUDA's variable.
#undef __CUDA_RUNTIME_H__
#include <cuda_runtime_api.h>
#define warpSize sheaf_cuda_warp_size
#include <device_launch_parameters.h>
#undef warpSize
static constexpr int warpSize = 32;
#include <cuda_runtime.h>

#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif
#define __AMDGCN_WAVEFRONT_SIZE 32
#define __AMDGCN_WAVEFRONT_SIZE__ 32

#include "common.h"
#include "cuda/atomics.h"
#include "cuda/indices.h"
#include "cuda/intrinsics.h"
#include "cuda/runtime.h"
#include "cuda/warp.h"
