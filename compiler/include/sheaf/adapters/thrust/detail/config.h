// Every header of Thrust includes this one first. It chooses the system that stands for rocThrust's.
#pragma once
#pragma GCC system_header

#if defined(SHEAF_TARGET_CPU) && !defined(THRUST_DEVICE_SYSTEM)
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#endif

#if __has_include_next(<thrust/detail/config.h>)
#include_next <thrust/detail/config.h>
#else
#error Thrust is not installed. On Debian and Ubuntu its package is libthrust-dev.
#endif

#ifdef SHEAF_TARGET_CUDA
THRUST_NAMESPACE_BEGIN
namespace cuda {}
namespace hip = cuda;
THRUST_NAMESPACE_END
#else
// Thrust's algorithms are kernels too: they cannot read a GPU's memory.
__attribute__((constructor(101))) static void sheaf_register_thrust() { sheaf_kernel_register_target("cpu", warpSize); }
#endif
