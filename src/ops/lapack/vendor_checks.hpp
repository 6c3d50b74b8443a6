// cuSOLVER's tridiagonalisation sums squares unscaled, so the reflection that it makes of a tiny column is not
// orthogonal. Such columns also arise on the way, as in a matrix of low rank. These checks find the results that LAPACK
// has to compute again. They wait for the stream.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>

#include "ops/blas/gemm.hpp"
#include "ops/lapack/forward.hpp"
#include "ops/lapack/steps.hpp"

namespace sheaf::lapack {

/// Whether the largest element of each column is zero, or has a square that is far from either end of the range.
template <class T>
bool has_harmless_columns(const Context& context, Stored<const T> a, Index count) {
  using R = Real<T>;
  const Index columns = a.layout.columns * count;
  if (columns == 0) return true;
  const auto sizes = context.scratch<R>(columns);
  context.run(MeasureColumns<T>{a, sizes.data(), count});
  return std::ranges::all_of(download(context, sizes.data(), columns),
                             [](R size) { return size == 0 || is_harmless_exponent<R>(std::ilogb(size)); });
}

/// Whether Z^H Z gives back a random vector, as closely as rounding allows.
template <class T>
bool are_orthonormal(const Context& context, Index n, Matrices<const T> z, Index count) {
  using R = Real<T>;
  std::minstd_rand random;
  std::vector<T> probe(n);
  for (T& element : probe) element = from_real<T>(static_cast<R>(random() % 2001) / 1000 - 1);
  const Temporary<T> x(context, n, 1, 1);
  const Temporary<T> image(context, n, 1, count);
  const Temporary<T> returned(context, n, 1, count);
  context.backend.memory.copy({.to = x.data(), .from = probe.data(), .width = probe.size() * sizeof(T)},
                              context.stream);
  const auto multiply = [&](Op op, Matrices<const T> from, Matrices<T> to) {
    blas::multiply<T>(context, {op, Op::none, n, 1, n, Scalar<T>::real(1), z, from, Scalar<T>::real(0), to, count});
  };
  multiply(Op::none, {strided<const T>(x.data(), 0), n}, *image);
  multiply(adjoint<T>, image->read_only(), *returned);

  const std::vector<T> found = download(context, returned.data(), n * count);
  const double allowed = 4 * static_cast<double>(n) * std::numeric_limits<R>::epsilon();
  for (Index member = 0; member < count; ++member) {
    double error = 0;
    for (Index i = 0; i < n; ++i) {
      const T difference = found[member * n + i] - probe[i];
      error = std::hypot(error, double{real_part(difference)}, double{imaginary_part(difference)});
    }
    if (!(error <= allowed)) return false;
  }
  return true;
}

}  // namespace sheaf::lapack
