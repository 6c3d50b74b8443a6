// The GPU's sparse kernels.
#pragma once

#include "core/problems/sparse.hpp"
#include "cuda/device/device.hpp"
#include "kernels/sparse/blocks.hpp"
#include "kernels/sparse/dense.hpp"
#include "kernels/sparse/formats.hpp"
#include "kernels/sparse/products.hpp"

/// Instantiates run() for a problem in s, d, c and z.
#define SHEAF_SPARSE_RUNS(Problem)                           \
  template void run(const Problem<float>&, Stream);          \
  template void run(const Problem<double>&, Stream);         \
  template void run(const Problem<Complex<float>>&, Stream); \
  template void run(const Problem<Complex<double>>&, Stream)

namespace sheaf::cuda {

void run(const CountProduct& problem, Stream stream);
template <class T>
void run(const FillProduct<T>& problem, Stream stream);
template <class T>
void run(const RefillProduct<T>& problem, Stream stream);
template <class T>
void run(const SparseDot<T>& problem, Stream stream);
template <class T>
void run(const SparseMultiply<T>& problem, Stream stream);
template <class T>
void run(const SparseSolve<T>& problem, Stream stream);
template <class T>
void run(const BlockMultiply<T>& problem, Stream stream);
template <class T>
void run(const SolveBands<T>& problem, Stream stream);
/// The same result from the list of terms.
template <class T>
void sum_terms(const RefillProduct<T>& problem, Stream stream);
void run(const ScanCounts& problem, Stream stream);
void run(const SortByKey& problem, Stream stream);

template <kernels::Sweeping Problem>
void run(const Problem& problem, Stream stream);

template <kernels::LineWise Problem>
void run(const Problem& problem, Stream stream);

}  // namespace sheaf::cuda
