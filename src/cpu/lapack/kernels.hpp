// The CPU's kernels for batches of small matrices.
#pragma once

#include "core/problems/factors.hpp"
#include "core/problems/small_matrices.hpp"

namespace sheaf::cpu {

Index widest_small(const SmallQuery& query);

template <class T>
void run(const SolveFactored<T>& problem);
template <class T>
void run(const Eigen<T>& problem);
template <class T>
void run(const Svd<T>& problem);

}  // namespace sheaf::cpu
