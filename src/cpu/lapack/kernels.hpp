// The CPU's kernels for batches of small matrices.
#pragma once

#include "core/problems/factors.hpp"
#include "core/problems/small_matrices.hpp"

namespace sheaf::cpu {

Index widest_small(const SmallQuery& query);

// A panel that is too large for these goes to the kernel for teams.
template <class T>
void run(const CholeskyPanel<T>& problem);
template <class T>
void run(const LuPanel<T>& problem);
template <class T>
void run(const QrPanel<T>& problem);

template <class T>
void run(const SolveFactored<T>& problem);
template <class T>
void run(const Eigen<T>& problem);
template <class T>
void run(const Svd<T>& problem);

}  // namespace sheaf::cpu
