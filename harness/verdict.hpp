// Compares what a call has left in memory with the reference.
#pragma once

#include "harness/operands.hpp"
#include "harness/reference.hpp"

namespace sheaf::harness {

struct Verdict {
  std::string fault;             ///< The first element that is wrong, or empty.
  double relative_error = 0;     ///< The largest of any output of any member, in the Frobenius norm.
  double reference_seconds = 0;  ///< It stays 0 for a routine that is judged by residuals.
};

/// Each element of a product has the bound of a dot product, which the same routine gives on the inputs' magnitudes.
/// Solutions and rotations are held to the member's largest element. Inputs and padding must not have changed.
/// Most solvers are judged by residuals instead. Of a large batch it checks the first members and the last.
Verdict judge(const Operands& operands, Lookup lookup);

}  // namespace sheaf::harness
