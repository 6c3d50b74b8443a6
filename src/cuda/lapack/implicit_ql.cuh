// The eigenvalues of a symmetric tridiagonal matrix, by the implicit QL method with Wilkinson's shift, on one thread.
#pragma once

#include "cuda/lapack/groups.cuh"

namespace sheaf::cuda {

/// A sweep has rotated the columns i and i + 1, for each i from bottom - 1 down to top.
struct Sweep {
  int top;
  int bottom;
};

template <class R>
struct alignas(2 * sizeof(R)) Givens {
  R c;
  R s;
};

/// An element of the diagonal, and the one that couples it to the next.
template <class R>
struct alignas(2 * sizeof(R)) TridiagonalRow {
  R d;
  R e;
};

/// The matrix's norm must be near 1. Its eigenvalues replace the diagonal.
template <class R>
class ImplicitQl {
 public:
  __device__ ImplicitQl(int n, TridiagonalRow<R>* rows) : last_(n - 1), rows_(rows), sweeps_left_(30 * n) {}

  __device__ bool has_converged() const { return top_ >= last_; }

  /// Does the next sweep, and records its rotations. It is empty if the iteration has ended.
  __device__ Sweep sweep(Givens<R>* rotations) {
    find_block();
    if (has_converged() || sweeps_left_ == 0) return {0, 0};
    --sweeps_left_;
    const Sweep done{top_, bottom_};

    const auto [first_d, first_e] = rows_[top_];
    const R ratio = (rows_[top_ + 1].d - first_d) / (2 * first_e);
    const R shift = first_d - first_e / (ratio + copysign(sqrt(fma(ratio, ratio, R{1})), ratio));
    R d_below = rows_[bottom_].d;  // Row i + 1's before the sweep,
    R new_d_below = infinity<R>;   // and row i + 2's after it. Beside this one, what leaves the block is negligible.
    R g = d_below - shift;
    R c = 1;
    R s = 1;
    R p = 0;
    pipelined(
        -done.bottom, -top_, 1, [&](int negated) { return rows_[-negated - 1]; },
        [&](int negated, TridiagonalRow<R> row) {
          const int i = -negated - 1;
          const R b = c * row.e;
          const R x = fabs(g) < least_pivot ? least_pivot : g;
          const R y = s * row.e;
          const R squares = fma(x, x, y * y);
          const R inverse = reciprocal_root(squares);
          c = x * inverse;
          s = y * inverse;
          const R lowered = d_below - p;
          const R r = fma(row.d - lowered, s, 2 * b * c);
          g = fma(c, r, -b);
          p = s * r;
          const R new_d = lowered + p;
          const bool splits = is_negligible(squares * inverse, new_d, new_d_below);
          bottom_ = splits ? i + 1 : bottom_;
          rows_[i + 1] = {new_d, splits ? 0 : squares * inverse};
          rotations[i] = {c, s};
          d_below = row.d;
          new_d_below = new_d;
        });
    rows_[top_] = {d_below - p, g};
    if (is_negligible(g, d_below - p, new_d_below)) ++top_;
    return done;
  }

 private:
  // Both are far below the rounding errors of the largest eigenvalue, and their squares are normal numbers.
  static constexpr R least_coupling = machine_epsilon<R> * machine_epsilon<R>;
  static constexpr R least_pivot = least_coupling / 32;

  static __device__ bool is_negligible(R e, R above, R below) {
    return fabs(e) <= fma(machine_epsilon<R> / 4, fabs(above) + fabs(below), least_coupling);
  }

  /// Unless two rows of the current block are left, moves on to the next one that has as many.
  __device__ void find_block() {
    while (top_ >= bottom_ && top_ < last_) {
      bottom_ = top_;
      while (bottom_ < last_ && !is_negligible(rows_[bottom_].e, rows_[bottom_].d, rows_[bottom_ + 1].d)) ++bottom_;
      rows_[bottom_].e = 0;
      if (bottom_ == top_) ++top_;
    }
  }

  int last_;
  TridiagonalRow<R>* rows_;
  int sweeps_left_;
  // The block that has not split. Every eigenvalue above it has been found.
  int top_ = 0;
  int bottom_ = 0;
};

}  // namespace sheaf::cuda
