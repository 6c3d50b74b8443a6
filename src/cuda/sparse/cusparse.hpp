// The cases that are handed to cuSPARSE. Each function returns false, having done nothing, if it declines its problem.
#pragma once

#include "core/device.hpp"
#include "core/problems/sparse.hpp"

namespace sheaf::cuda {

template <class T>
bool run_in_cusparse(const SparseMultiply<T>& problem, Stream stream);
template <class T>
bool run_in_cusparse(const SolveBands<T>& problem, Stream stream);

}  // namespace sheaf::cuda
