// The steps of the rewriting, in their order. The names that they write are in sheaf/kernel/cpu/.
#pragma once

#include <vector>

#include "rewrite/source.hpp"

namespace sheaf::rewrite {

/// kernel<<<configuration>>>(arguments) becomes a call of the kernel, during which the configuration is pending.
void rewrite_launches(Source& source);

/// The body of a __global__ function moves into a local class, and the function launches that with the pending
/// configuration. Returns the bodies.
std::vector<Range> rewrite_kernels(Source& source);

/// A __shared__ variable becomes a reference to memory of the system's thread, and a __device__ one is registered.
void rewrite_variables(Source& source, const std::vector<Range>& kernels);

/// Functions that rely on a warp's lock step are made to keep count of how far they have come.
void track_progress(Source& source);

}  // namespace sheaf::rewrite
