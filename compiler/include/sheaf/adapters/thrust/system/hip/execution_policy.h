// thrust::hip::par, under the name of rocThrust's header.
#pragma once

#include <thrust/execution_policy.h>

#ifdef SHEAF_TARGET_CUDA
#include <thrust/system/cuda/execution_policy.h>
#endif
