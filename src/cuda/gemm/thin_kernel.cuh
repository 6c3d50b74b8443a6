// A product with a handful of elements and a long k is a reduction.
#pragma once

#include "core/problems/gemm.hpp"
#include "cuda/reduce.cuh"

namespace sheaf::cuda {

inline constexpr int thin_side = 4;

/// Both the terms and the sink of the reduction.
template <class T>
struct ThinProduct {
  struct Total {
    T values[thin_side][thin_side];

    __device__ Total& operator+=(const Total& other) {
#pragma unroll
      for (int j = 0; j < thin_side; ++j) {
#pragma unroll
        for (int i = 0; i < thin_side; ++i) values[j][i] += other.values[j][i];
      }
      return *this;
    }
  };

  Gemm<T> problem;

  __device__ auto of(Index member) const {
    const bool reads = problem.alpha.get() != 0;
    return [a = problem.a.member(member, problem.op_a), b = problem.b.member(member, problem.op_b),
            m = reads ? static_cast<int>(problem.m) : 0, n = reads ? static_cast<int>(problem.n) : 0](Index l) {
      Total outer;
      T column[thin_side];
#pragma unroll
      for (int i = 0; i < thin_side; ++i) column[i] = i < m ? a(i, l) : T{};
#pragma unroll
      for (int j = 0; j < thin_side; ++j) {
        const T factor = j < n ? b(l, j) : T{};
#pragma unroll
        for (int i = 0; i < thin_side; ++i) outer.values[j][i] = column[i] * factor;
      }
      return outer;
    };
  }

  __device__ void operator()(Index member, const Total& total) const {
    const Matrix<T> c = problem.c.member(member);
    const T alpha = problem.alpha.get();
    const T beta = problem.beta.get();
#pragma unroll
    for (int j = 0; j < thin_side; ++j) {
#pragma unroll
      for (int i = 0; i < thin_side; ++i) {
        if (i < problem.m && j < problem.n) update(c(i, j), alpha * total.values[j][i], beta);
      }
    }
  }
};

}  // namespace sheaf::cuda
