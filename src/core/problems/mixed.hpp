// The problems of the routines that store their elements in one type and compute in another.
#pragma once

#include <tuple>

#include "core/datatypes.hpp"
#include "core/layout.hpp"

namespace sheaf {

/// Converts matrices, and packs them. If `interleaves`, the columns come in fours whose elements alternate in memory.
template <class From, class To>
struct Convert {
  Index m;
  Index n;
  Matrices<const From> from;
  To* to;
  Index count;
  bool interleaves = false;
  bool conjugates = false;

  auto batches() { return std::tie(from.batch); }
  Extents extents() const { return {m, n, count}; }
};

/// D = alpha sums + beta C, for packed sums. A term whose factor is zero is not read. Integers wrap around.
template <class T, class Sum>
struct Finish {
  Index m;
  Index n;
  Scalar<Wide<T>> alpha;
  const Sum* sums;
  Scalar<Wide<T>> beta;
  Matrices<const T> c;
  Matrices<T> d;
  Index count;

  auto batches() { return std::tie(c.batch, d.batch); }
  Extents extents() const { return {m, n, count}; }
};

/// D = min(the least alpha (a + b), beta C), or else D = the sum of min(alpha a, alpha b), plus beta C, where a and b
/// run along a row of op(A) and a column of op(B). What a zero multiplies is not read.
template <class T>
struct MinimumProduct {
  bool minimises_sums;
  Op op_a;
  Op op_b;
  Index m;
  Index n;
  Index k;
  Scalar<T> alpha;
  const T* a;
  Index lda;
  const T* b;
  Index ldb;
  Scalar<T> beta;
  const T* c;
  Index ldc;
  T* d;
  Index ldd;

  Extents extents() const { return {m, n, 1}; }
};

/// Sets to 1 the flag of each kind of value that occurs in the matrices.
template <class T>
struct Classify {
  enum Flag { nan, zero, infinite, subnormal, flag_count };

  Stored<const T> a;
  int* flags;
  Index count;

  auto batches() { return std::tie(a.batch); }
  Extents extents() const { return {a.layout.rows, a.layout.columns, count}; }
};

}  // namespace sheaf
