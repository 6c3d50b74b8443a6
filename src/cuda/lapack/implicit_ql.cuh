// The eigenvalues of a symmetric tridiagonal matrix, by the implicit QL method with Wilkinson's shift, on one thread.
#pragma once

#include "cuda/lapack/arithmetic.cuh"

namespace sheaf::cuda {

/// A sweep has rotated the columns i and i + 1, for each i from bottom - 1 down to top.
struct Sweep {
  int top;
  int bottom;
};

/// The matrix's norm must be near 1.
template <class R>
class ImplicitQl {
 public:
  /// e[i] couples d[i] and d[i + 1]. The eigenvalues replace d.
  __device__ ImplicitQl(int n, R* d, R* e) : n_(n), d_(d), e_(e), sweeps_left_(30 * n) {}

  __device__ bool has_converged() const { return top_ >= n_ - 1; }

  /// Does the next sweep, and records its rotations. It is empty if the iteration has ended.
  __device__ Sweep sweep(R* cosines, R* sines) {
    while (top_ >= bottom_ && top_ < n_ - 1) {
      bottom_ = top_;
      while (bottom_ < n_ - 1 && !is_negligible(e_[bottom_], d_[bottom_], d_[bottom_ + 1])) ++bottom_;
      if (bottom_ == top_) ++top_;
      if (bottom_ < n_ - 1) e_[bottom_] = 0;
    }
    if (has_converged() || sweeps_left_ == 0) return {0, 0};
    --sweeps_left_;
    const Sweep done{top_, bottom_};

    const R ratio = (d_[top_ + 1] - d_[top_]) / (2 * e_[top_]);
    const R shift = d_[top_] - e_[top_] / (ratio + copysign(sqrt(fma(ratio, ratio, R{1})), ratio));
    R d_below = d_[bottom_];  // Row i + 1's, before the sweep,
    R new_d_below = 0;        // and row i + 2's, after it.
    R g = d_below - shift;
    R c = 1;
    R s = 1;
    R p = 0;
    R next_d = d_[bottom_ - 1];
    R next_e = e_[bottom_ - 1];
    for (int i = done.bottom - 1; i >= top_; --i) {
      const R d = next_d;
      const R e = next_e;
      next_d = d_[max(i - 1, 0)];
      next_e = e_[max(i - 1, 0)];
      const R b = c * e;
      const R new_e = rotate(g, s * e, c, s);
      const R lowered = d_below - p;
      const R r = fma(d - lowered, s, 2 * b * c);
      g = fma(c, r, -b);
      p = s * r;
      const R new_d = lowered + p;
      const bool splits = i + 1 == done.bottom || is_negligible(new_e, new_d, new_d_below);
      if (splits) bottom_ = i + 1;
      e_[i + 1] = splits ? 0 : new_e;
      d_[i + 1] = new_d;
      cosines[i] = c;
      sines[i] = s;
      d_below = d;
      new_d_below = new_d;
    }
    d_[top_] = d_below - p;
    e_[top_] = g;
    if (is_negligible(g, d_below - p, new_d_below)) ++top_;
    return done;
  }

 private:
  /// The floor, far below the rounding errors of the largest eigenvalue, keeps the bulge from underflowing.
  static __device__ bool is_negligible(R e, R above, R below) {
    constexpr R epsilon = machine_epsilon<R>;
    return fabs(e) <= fma(epsilon / 4, fabs(above) + fabs(below), epsilon * epsilon);
  }

  /// Finds the rotation that turns (x, y) into (r, 0), and returns r.
  static __device__ R rotate(R x, R y, R& c, R& s) {
    R squares = fma(x, x, y * y);
    R unscale = 1;
    if (squares < least_safe_square<R>) [[unlikely]] {
      const R size = fmax(fabs(x), fabs(y));
      const R scale = unit_scale(size);
      unscale = size == 0 ? 0 : unit_scale(scale);
      x = size == 0 ? 1 : scale * x;
      y *= scale;
      squares = fma(x, x, y * y);
    }
    const R reciprocal = reciprocal_root(squares);
    c = x * reciprocal;
    s = y * reciprocal;
    return squares * reciprocal * unscale;
  }

  int n_;
  R* d_;
  R* e_;
  int sweeps_left_;
  // The block that has not split. Every eigenvalue above it has been found.
  int top_ = 0;
  int bottom_ = 0;
};

}  // namespace sheaf::cuda
