// Problems that a back end solves whole for each small member of a batch. Their sizes and counts are positive. No
// member's result depends on another member or on its place in the batch, and every iteration is bounded.
#pragma once

#include <tuple>

#include "core/kernel_table.hpp"
#include "core/layout.hpp"

namespace sheaf {

/// The most rows and columns of an Eigen or an Svd.
inline constexpr Index largest_small_order = 128;

enum class SmallKernel { cholesky, lu, qr, solve };

struct SmallQuery {
  SmallKernel kernel;
  Index rows;
  Index element_bytes;
  Index count;
};

/// The most columns that a back end would take at once, for so many rows. For a CholeskyPanel, LuPanel or QrPanel that
/// is at least panel_width. A SolveFactored is taken if its order is within the answer.
using WidestSmall = Index(const SmallQuery&);

/// B = op(A)^-1 B, from the factors that getrf or potrf has left in `a`.
template <class T>
struct SolveFactored {
  bool is_cholesky;
  Triangle part;  ///< Of a Cholesky factor. The rest of its matrix is not read.
  Op op;          ///< None for a Cholesky factor.
  Index n;
  Index nrhs;
  Matrices<const T> a;
  Batch<const int> pivots;  ///< From 1, or null. One that is no row of the matrix is passed over.
  Matrices<T> b;
  /// B is taken to be the identity, whatever it holds, and may be `a`. Only `part` of a Cholesky factor's is written.
  bool inverts;
  const int* info;  ///< Unless it is null, a member with an entry other than 0 keeps its B.
  Index count;

  auto batches() { return std::tie(a.batch, b.batch); }
};

/// The eigenvalues, rising, of the Hermitian matrix that one triangle of `a` holds, at any scale. The imaginary parts
/// of its diagonal are ignored. A member with a NaN or an Inf, or whose iteration fails, gets NaN values and an info
/// of 1.
template <class T>
struct Eigen {
  Triangle part;
  Index n;
  Matrices<const T> a;
  Batch<Real<T>> values;
  Matrices<T> vectors;  ///< Null if they are not wanted. They may be `a`.
  int* info;
  Index count;

  auto batches() { return std::tie(a.batch, vectors.batch); }
};

/// A = U S V^H for an m by n matrix at any scale, with falling values. U and V have orthonormal columns whatever the
/// rank. Either may be `a`. Failures are as in Eigen.
template <class T>
struct Svd {
  Index m;
  Index n;
  Matrices<const T> a;
  Batch<Real<T>> values;
  Index left_vectors;  ///< The columns of U: 0, the number of values, or m.
  Matrices<T> u;
  Index right_vectors;  ///< Those of V: 0, the number of values, or n.
  Matrices<T> v;
  bool stores_adjoint;  ///< `v` receives V^H, as in LAPACK, and not V.
  int* info;
  Index count;

  auto batches() { return std::tie(a.batch, u.batch, v.batch); }
};

using SmallMatrixKernels = AllKernels<SolveFactored, Eigen, Svd>;

}  // namespace sheaf
