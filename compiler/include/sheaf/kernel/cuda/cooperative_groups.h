// Cooperative groups are CUDA's own, which HIP's are a part of.
#pragma once

#include <cooperative_groups.h>
