// The qualifiers, and the macros that describe the target.
#pragma once

#include "../../../hip/hip_runtime.h"

// These expand to themselves, and so reach the rewriter.
#undef __global__
#undef __host__
#undef __device__
#undef __shared__
#undef __constant__
#undef __managed__
#undef __launch_bounds__
#define __global__ __global__
#define __host__ __host__
#define __device__ __device__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#define __launch_bounds__ __launch_bounds__

#undef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))

#ifndef SHEAF_WARP_SIZE
#define SHEAF_WARP_SIZE 64
#endif
#define __AMDGCN_WAVEFRONT_SIZE SHEAF_WARP_SIZE
#define __AMDGCN_WAVEFRONT_SIZE__ SHEAF_WARP_SIZE
// Programs also tell the size by the family of AMD's GPUs, and without this one would take it for 32.
#if SHEAF_WARP_SIZE == 64
#define __GFX9__ 1
#endif

// For the small functions of these headers, which a debugger should step over.
#define SHEAF_INTRINSIC inline __attribute__((always_inline, artificial))
