// The LAPACK operations. Their entry points have checked the options, sizes and pointers. Each takes any order, an
// empty problem included, and leaves an info of 0 unless it says otherwise.
#pragma once

#include "runtime/context.hpp"

namespace sheaf::lapack {

using runtime::Context;

/// Sets `count` numbers on the device to zero, unless they are null.
template <class T>
void clear(const Context& context, T* numbers, Index count) {
  if (numbers == nullptr || count == 0 || context.skips_work()) return;
  context.backend.memory.fill({.to = numbers, .byte = 0, .width = count * sizeof(T)}, context.stream);
}

// Factorisations.

/// Null pivots mean that there are none, here and in the solves. info is the position of the first zero pivot.
template <class T>
void getrf(const Context& context, Index m, Index n, Matrices<T> a, Batch<int> pivots, int* info, Index count);

/// The same with integers of either width.
template <class T>
void getrf(const Context& context, Index m, Index n, Matrices<T> a, Integers pivots, Integers info, Index count);

/// Swaps the rows from `first` to before `end`. The pivots start with that of the first, and a negative increment only
/// reverses the order of the swaps.
template <class T>
void laswp(const Context& context, Index n, Matrices<T> a, Index first, Index end, const int* pivots, Index inc);

/// info is the order of the first leading minor that is not positive. The factor is complete up to that minor.
template <class T>
void potrf(const Context& context, Triangle part, Index n, Matrices<T> a, int* info, Index count);

template <class T>
void geqrf(const Context& context, Index m, Index n, Matrices<T> a, Batch<T> tau, Index count);

// Products of reflections.

/// Multiplies C from either side.
template <class T>
void ormqr(const Context& context, Side side, const Reflect<T>& problem);

template <class T>
void orgqr(const Context& context, Index m, Index n, Index k, Matrices<T> a, Batch<const T> tau, Index count);

template <class T>
void larf(const Context& context, Side side, Index m, Index n, Vectors<const T> x, const T* alpha, Matrices<T> a);

template <class T>
void lacgv(const Context& context, Index n, Vectors<T> x);

// Solves and inverses. A member whose info is positive keeps its B, or the factors that were to be inverted.

template <class T>
void getrs(const Context& context, Op op, Index n, Index nrhs, Matrices<const T> a, Batch<const int> pivots,
           Matrices<T> b, Index count);

template <class T>
void getrs(const Context& context, Op op, Index n, Index nrhs, Matrices<const T> a, Integers pivots, Matrices<T> b,
           Index count);

/// X may be B.
template <class T>
void gesv(const Context& context, Index n, Index nrhs, Matrices<T> a, Batch<int> pivots, Matrices<const T> b,
          Matrices<T> x, int* info, Index count);

template <class T>
void getri(const Context& context, Index n, Matrices<T> a, Batch<const int> pivots, int* info, Index count);

/// The C of a singular member holds Inf or NaN.
template <class T>
void getri(const Context& context, Index n, Matrices<const T> a, Batch<const int> pivots, Matrices<T> c, int* info,
           Index count);

template <class T>
void potrs(const Context& context, Triangle part, Index n, Index nrhs, Matrices<const T> a, Matrices<T> b, Index count);

template <class T>
void posv(const Context& context, Triangle part, Index n, Index nrhs, Matrices<T> a, Matrices<T> b, int* info,
          Index count);

template <class T>
void potri(const Context& context, Triangle part, Index n, Matrices<T> a, int* info, Index count);

template <class T>
void trtri(const Context& context, Triangle part, Diagonal diagonal, Index n, Matrices<T> a, int* info, Index count);

template <class T>
void lauum(const Context& context, Triangle part, Index n, Matrices<T> a, Index count);

template <class T>
struct Gels {
  Op op;
  Index m;
  Index n;
  Index nrhs;
  Matrices<T> a;
  Matrices<T> b;
  int* info;
  Index count;
};

template <class T>
void gels(const Context& context, Gels<T> problem);

/// For an op of none. B has only m rows, and is kept unless it is X.
template <class T>
void gels(const Context& context, Gels<T> problem, Matrices<T> x);

// Eigenvalues and singular values. A member with a NaN or an Inf, or whose iteration fails, has a positive info.

/// A x = w B x, A B x = w x, or B A x = w x.
enum class Pencil { ax, abx, bax };

/// The B of a generalised problem. If it is null, the problem is a standard one.
template <class T>
struct Metric {
  Pencil pencil = Pencil::ax;
  Matrices<T> b{};
};

/// Where a part of a spectrum goes.
struct Subset {
  Selection selection;
  int* lengths;       ///< How many values each member has got. It may be null.
  Batch<int> failed;  ///< One zero for each value of the whole spectrum. It may be null.
};

/// B is replaced by its Cholesky factor. If that fails at order i, info is n + i and no vectors are written.
template <class T>
void eigen(const Context& context, const Eigen<T>& problem, const Metric<T>& metric = {});

template <class T>
void eigen(const Context& context, const Eigen<T>& problem, const Metric<T>& metric, const Subset& subset);

/// The standard problem of a pencil whose B holds its Cholesky factor.
template <class T>
void sygst(const Context& context, Pencil pencil, Triangle part, Index n, Matrices<T> a, Matrices<const T> b,
           Index count);

template <class T>
void svd(const Context& context, const Svd<T>& problem);

/// It gives thin vectors, on each side that asks for any.
template <class T>
void svd(const Context& context, const Svd<T>& problem, const Subset& subset);

template <class R>
struct Bidiagonal {
  Triangle part;
  Index n;
  const R* diagonal;
  const R* others;
};

/// Z, unless it is null, gets U above V.
template <class R>
void bdsvdx(const Context& context, const Bidiagonal<R>& b, R* values, Matrices<R> z, int* info, const Subset& subset);

/// What stebz has found.
template <class R>
struct Bisection {
  const int* size;
  const R* values;
  const int* blocks;
  const int* block_ends;
};

/// It waits for the stream, to see that the bisection is one of this matrix.
template <class T>
void stein(const Context& context, Index n, const Real<T>* diagonal, const Real<T>* others,
           const Bisection<Real<T>>& found, Matrices<T> z, int* failed, int* info);

}  // namespace sheaf::lapack
