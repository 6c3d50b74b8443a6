// The loops over contiguous elements from which levels 1 and 2 and the factorisations are built.
#pragma once

#include "core/scalar.hpp"
#include "core/views.hpp"
#include "kernels/totals.hpp"

namespace sheaf::cpu {

inline constexpr Index short_bytes = 1024;

template <class T>
struct Loops {
  /// y += alpha x.
  void (*add_scaled)(Index n, T alpha, const T* x, T* y);
  /// The same for four vectors x, `step` apart, one after the other.
  void (*add_four_scaled)(Index n, const T* alphas, const T* x, Index step, T* y);
  /// The sum of x y, or of conj(x) y.
  T (*dot)(Index n, const T* x, const T* y, bool conjugates);
  /// Adds to `sums` those of four vectors x, `step` apart. They are not rounded like dot's.
  void (*add_four_dots)(Index n, const T* x, Index step, const T* y, bool conjugates, T* sums);
  double (*sum_of_magnitudes)(Index n, const T* x);
  /// The same for each member, of at most `short_bytes`.
  void (*sum_short_members)(Index n, Batch<const T> x, Index count, Real<T>* sums);
  /// Positions count from 0.
  kernels::Candidate<Real<T>> (*find_extreme)(Index n, const T* x, bool wants_largest);
};

/// Those of the chosen instruction set.
template <class T>
const Loops<T>& loops();

/// Most vectors need no scaling, so a plain sum is tried first.
template <class T>
kernels::Squares<Real<T>> sum_of_squares(Index n, const T* x) {
  using R = Real<T>;
  const auto* parts = reinterpret_cast<const R*>(x);
  const Index size = is_complex<T> ? 2 * n : n;
  kernels::Squares<R> squares{};
  squares.sum = loops<R>().dot(size, parts, parts, false);
  if (squares.sum > (sizeof(R) == 4 ? 0x1p-80 : 0x1p-900) && squares.sum < (sizeof(R) == 4 ? 0x1p127 : 0x1p940)) {
    return squares;
  }
  squares = {};
  for (Index i = 0; i < size; ++i) squares.add(parts[i]);
  return squares;
}

}  // namespace sheaf::cpu
