// What the LAPACK operations share.
#pragma once

#include "ops/blas/level3.hpp"

namespace sheaf::lapack {

using runtime::Context;

template <class T>
inline constexpr Op adjoint = is_complex<T> ? Op::conjugate_transpose : Op::transpose;

inline char letter_of(Triangle part) { return part == Triangle::upper ? 'U' : 'L'; }

/// The most columns of so many rows that the back end's kernel takes at once.
template <class T>
Index widest(const Context& context, SmallKernel kernel, Index rows, Index count) {
  return context.backend.widest_small({kernel, rows, sizeof(T), count});
}

/// Where a recursion cuts more than panel_width columns.
inline Index first_half(Index columns) { return round_up(columns / 2, panel_width); }

/// The reflections that are applied together. It is the depth of the products that do most of the work.
inline constexpr Index reflection_block = 128;

/// Packed matrices in scratch memory.
template <class T>
class Temporary {
 public:
  Temporary(const Context& context, Index m, Index n, Index count)
      : storage_(context.scratch<T>(m * n * count)), matrices_{strided(storage_.data(), m * n), larger(m, 1)} {}

  T* data() const { return storage_.data(); }
  const Matrices<T>& operator*() const { return matrices_; }
  const Matrices<T>* operator->() const { return &matrices_; }

 private:
  Scratch<T> storage_;
  Matrices<T> matrices_;
};

template <class T>
Stored<T> whole(Matrices<T> a, Index m, Index n) {
  return {a.batch, Layout::general(m, n, a.ld)};
}

template <class T>
Stored<T> triangle_of(Matrices<T> a, Triangle part, Index n) {
  return {a.batch, Layout::triangle(part, n, a.ld)};
}

/// The diagonal of m by n matrices, and all above it.
template <class T>
Stored<T> upper_part(Matrices<T> a, Index m, Index n) {
  return {a.batch, {m, n, 0, n, a.ld}};
}

template <class T>
void set_identity(const Context& context, Stored<T> a, Index count) {
  context.run(SetDiagonal<T>{from_real<T>(1), a, count});
}

/// Copies the members whose info is 0, or all if that is null.
template <class T>
void copy_unless_failed(const Context& context, Matrices<T> from, Stored<T> to, const int* info, Index count) {
  context.run(Rescale<T>{from.read_only(), to, {}, {}, count, info});
}

/// B = op(A)^-1 B, or whatever else the task and the side say.
template <class T>
struct Factor {
  Triangle part;
  Diagonal diagonal;
  Index order;
  Matrices<const T> a;

  void apply(const Context& context, TriangularTask task, Side side, Op op, Index others, Matrices<T> b, Index count,
             Real<T> alpha = 1) const {
    const bool is_left = side == Side::left;
    blas::apply_triangle<T>(context, {task, side, part, op, diagonal, is_left ? order : others,
                                      is_left ? others : order, Scalar<T>::real(alpha), a, b, count});
  }

  void solve(const Context& context, Op op, Index nrhs, Matrices<T> b, Index count) const {
    apply(context, TriangularTask::solve, Side::left, op, nrhs, b, count);
  }
};

}  // namespace sheaf::lapack
