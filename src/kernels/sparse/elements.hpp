// The element-wise steps of the sparse routines.
#pragma once

#include "core/problems/sparse.hpp"
#include "kernels/elements.hpp"

namespace sheaf::kernels {

template <class T>
SHEAF_PORTABLE void element(const GatherValues<T>& problem, Position at) {
  const T value = problem.in[problem.origins[at.row]];
  problem.out[at.row] = problem.conjugated ? conjugate(value) : value;
}

SHEAF_PORTABLE void element(const EmptyRows& problem, Position at) { problem.row_starts[at.row] = problem.base; }

SHEAF_PORTABLE void element(const NarrowCount& problem, Position /*at*/) {
  *problem.out = *problem.total <= problem.limit ? static_cast<int>(*problem.total) : -1;
}

}  // namespace sheaf::kernels
