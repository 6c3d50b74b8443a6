// Half precision is CUDA's own, whose types have the names and the layout of HIP's.
#pragma once

#include <cuda_fp16.h>

// CUDA declares no shuffle of these without a mask for today's GPUs, so those of warp.h serve.
