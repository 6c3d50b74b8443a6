// Cooperative groups: a block of threads, and the tiles that it can be cut into.
#pragma once

#if defined(SHEAF_TARGET_CPU)
#include "../sheaf/kernel/cpu/cooperative_groups.h"
#elif defined(SHEAF_TARGET_CUDA)
#include "../sheaf/kernel/cuda/cooperative_groups.h"
#else
#error "Cooperative groups are for kernels, so this file must be compiled with hipcc."
#endif
