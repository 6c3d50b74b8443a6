// The CPU back end, as the layers above see it.
#pragma once

#include "core/backend.hpp"

namespace sheaf::cpu {

const Backend* open_backend();

/// The name of the instruction set that the kernels use: the best there is, unless SHEAF_CPU_ISA names another.
const char* instruction_set();

/// How many threads a kernel may use if called from here: OpenMP's setting, or one inside a parallel region.
int threads();

}  // namespace sheaf::cpu
