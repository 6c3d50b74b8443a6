// The GPU's kernels for batches of small matrices.
#pragma once

#include "core/problems/factors.hpp"
#include "core/problems/small_matrices.hpp"

namespace sheaf::cuda {

// A panel that does not fit a block's registers goes to the kernel that is written for both back ends.
template <class T>
void run(const CholeskyPanel<T>& problem, Stream stream);
template <class T>
void run(const LuPanel<T>& problem, Stream stream);
template <class T>
void run(const QrPanel<T>& problem, Stream stream);

template <class T>
void run(const SolveFactored<T>& problem, Stream stream);
template <class T>
void run(const Eigen<T>& problem, Stream stream);
template <class T>
void run(const Svd<T>& problem, Stream stream);

}  // namespace sheaf::cuda
