// The problems of level 1. A kernel sees a positive n and count, and vectors whose element i is at i * inc from the
// member's address, for an increment of either sign.
#pragma once

#include <tuple>

#include "core/datatypes.hpp"
#include "core/views.hpp"

namespace sheaf {

// Reductions. All but Dot have a positive increment.

/// results[i] = the sum of |re| + |im| over member i.
template <class T>
struct Asum {
  Index n;
  Vectors<const T> x;
  Index count;
  Real<T>* results;

  auto batches() { return std::tie(x.batch); }
};

/// The Euclidean norm, free of needless overflow and underflow.
template <class T>
struct Nrm2 {
  Index n;
  Vectors<const T> x;
  Index count;
  Real<T>* results;

  auto batches() { return std::tie(x.batch); }
};

/// The sum of x y, or of conj(x) y, in the Wide type of the result.
template <class T, class Result = T>
struct Dot {
  Index n;
  Vectors<const T> x;
  Vectors<const T> y;
  Index count;
  Result* results;
  bool conjugates;

  auto batches() { return std::tie(x.batch, y.batch); }
};

/// The position, from 1, of the first NaN, or else of the first largest or smallest |re| + |im|.
template <class T>
struct Extreme {
  Index n;
  Vectors<const T> x;
  Index count;
  bool wants_largest;
  std::int32_t* results;  ///< Only one of these two is set.
  std::int64_t* wide_results;

  auto batches() { return std::tie(x.batch); }

  SHEAF_PORTABLE void store(Index member, Index position) const {
    if (results != nullptr) {
      results[member] = static_cast<std::int32_t>(position);
    } else {
      wide_results[member] = position;
    }
  }
};

// Maps, which kernels/maps.hpp defines.

/// Applies a map to each pair of elements. If a vector that it writes has an increment of zero, it goes in order.
template <class T, class Map>
struct Pairwise {
  Index n;
  Vectors<T> x;
  Vectors<T> y;
  Index count;
  Map map;

  auto batches() {
    if constexpr (requires { map.parameters; }) {
      return std::tie(x.batch, y.batch, map.parameters);
    } else {
      return std::tie(x.batch, y.batch);
    }
  }
};

/// y = x.
struct Assign {};

struct Exchange {};

/// y = alpha y. There is no x.
template <class S>
struct Scale {
  Scalar<S> alpha;
};

/// y += alpha x, unless alpha is zero.
template <class S>
struct AddScaled {
  Scalar<S> alpha;
};

template <class S>
struct Rotate {
  Scalar<Real<S>> c;
  Scalar<S> s;
};

/// A modified Givens rotation, whose flag and matrix are each member's `parameters`, or else `known`.
template <class R>
struct RotateModified {
  Batch<const R> parameters;
  R known[5];
};

/// Makes the Givens rotation that zeroes b, for each member.
template <class T>
struct Rotg {
  Batch<T> a;
  Batch<T> b;
  Batch<Real<T>> c;
  Batch<T> s;
  Index count;

  auto batches() { return std::tie(a, b, c, s); }
  Extents extents() const { return {count, 1, 1}; }
};

template <class R>
struct Rotmg {
  Batch<R> d1;
  Batch<R> d2;
  Batch<R> x1;
  Batch<const R> y1;
  Batch<R> parameters;
  Index count;

  auto batches() { return std::tie(d1, d2, x1, y1, parameters); }
  Extents extents() const { return {count, 1, 1}; }
};

}  // namespace sheaf

/// Applies a macro to the element type and the map of each Pairwise problem.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SHEAF_FOR_COMMON_MAPS(macro, T) \
  macro(T, Scale<Wide<T>>) macro(T, AddScaled<Wide<T>>) macro(T, Rotate<Real<Wide<T>>>)
#define SHEAF_FOR_REAL_MAPS(macro, T) \
  SHEAF_FOR_COMMON_MAPS(macro, T) macro(T, Assign) macro(T, Exchange) macro(T, RotateModified<T>)
#define SHEAF_FOR_COMPLEX_MAPS(macro, T) \
  SHEAF_FOR_COMMON_MAPS(macro, T) macro(T, Assign) macro(T, Exchange) macro(T, Scale<Real<T>>) macro(T, Rotate<T>)
#define SHEAF_FOR_ALL_MAPS(macro)                                             \
  SHEAF_FOR_COMMON_MAPS(macro, Half) SHEAF_FOR_COMMON_MAPS(macro, BFloat16)   \
  SHEAF_FOR_REAL_MAPS(macro, float) SHEAF_FOR_REAL_MAPS(macro, double)        \
  SHEAF_FOR_COMPLEX_MAPS(macro, Complex<float>) SHEAF_FOR_COMPLEX_MAPS(macro, Complex<double>)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
