// The GPU's kernels for batches of small matrices.
#pragma once

#include "core/problems/factors.hpp"
#include "core/problems/small_matrices.hpp"

namespace sheaf::cuda {

Index widest_small(const SmallQuery& query);

template <class T>
void run(const SolveFactored<T>& problem, Stream stream);
template <class T>
void run(const Eigen<T>& problem, Stream stream);
template <class T>
void run(const Svd<T>& problem, Stream stream);

}  // namespace sheaf::cuda
