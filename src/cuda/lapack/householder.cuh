// Householder reflections of columns in a tile, in LAPACK's form: I - tau v v^H, where v starts with an implied 1.
#pragma once

#include "cuda/lapack/groups.cuh"

namespace sheaf::cuda {

/// As larfg: replaces x by what its reflection leaves in the first element, followed by the rest of v, and returns tau.
/// A whole warp calls it, and needs a barrier before it reads x again.
template <class T>
__device__ __forceinline__ T make_reflection(const LaneGroup& lanes, int n, T* x) {
  using R = Real<T>;
  if (!is_complex<T> && n == 1) return {};
  const auto for_own_tail = [&](auto work) {
#pragma unroll 1
    for (int i = 1 + lanes.rank; i < n; i += lanes.size) work(x[i]);
  };
  const auto squares_of_tail = [&](R scale) {
    R sum = 0;
    for_own_tail([&](T value) { sum = plus_square(sum, scale * value); });
    return lanes.sum(sum);
  };

  T head = x[0];
  R tail = squares_of_tail(1);
  R scale = 1;
  bool is_identity = false;
  const bool is_safe = tail > least_safe_square<R> && plus_square(tail, head) < 1 / least_safe_square<R>;
  if (lanes.any_nearby(!is_safe)) {
    R size = 0;
    for_own_tail([&](T value) { size = enlarged(size, value); });
    size = lanes.largest(size);
    is_identity = size == 0 && imaginary_part(head) == 0;
    if (!is_safe) scale = unit_scale(enlarged(size, head));
    head = scale * head;
    tail = squares_of_tail(scale);
  }
  if (is_identity) return {};

  const R beta = -copysign(sqrt(plus_square(tail, head)), real_part(head));
  const T difference = head - from_real<T>(beta);
  T reciprocal;
  if constexpr (is_complex<T>) {
    reciprocal = (1 / plus_square(R{0}, difference)) * conjugate(difference);
  } else {
    reciprocal = 1 / difference;
  }
  for_own_tail([&](T& value) { value = (scale * value) * reciprocal; });
  if (lanes.rank == 0) x[0] = from_real<T>(is_safe ? beta : beta * unit_scale(scale));
  return -difference / beta;
}

/// One thread reflects the n elements of c.
template <class T>
__device__ void reflect(int n, const T* v, T tau, T* c) {
  T sum = c[0];
#pragma unroll 4
  for (int i = 1; i < n; ++i) sum = multiply_add(conjugate(v[i]), c[i], sum);
  const T factor = -(tau * sum);
  c[0] += factor;
  pipelined(
      1, n, 1, [&](int i) { return multiply_add(factor, v[i], c[i]); }, [&](int i, T value) { c[i] = value; });
}

/// As org2r: replaces the reflections in the first columns by the columns of their product. `column(j)` says where
/// column j is. It begins and ends at a barrier.
template <class T, class Group, class Column>
__device__ void form_product(const Group& group, int rows, int columns, int reflections, const T* taus, Column column) {
  const int own = group.rank;
  for (int j = reflections; j < columns && own < rows; ++j) column(j)[own] = from_real<T>(own == j ? 1 : 0);
  group.sync();
  for (int k = reflections - 1; k >= 0; --k) {
    T* const v = column(k);
    const T tau = taus[k];
    if (own > k && own < columns) reflect(rows - k, v + k, tau, column(own) + k);
    group.sync();
    if (own < rows) v[own] = own < k ? T{} : own == k ? from_real<T>(1) - tau : -(tau * v[own]);
    group.sync();
  }
}

}  // namespace sheaf::cuda
