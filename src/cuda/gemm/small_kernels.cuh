// Kernels for batches of small products, whose time is that of moving the operands. They read each operand once,
// straight into registers, and keep many members in flight.
#pragma once

#include "core/problems/gemm.hpp"
#include "cuda/gemm/output.cuh"

namespace sheaf::cuda {

inline constexpr int small_kernel_threads = 128;

/// For m, n and k up to `tiny_side`: a half warp holds a member, an element to a lane.
inline constexpr int tiny_side = 4;
inline constexpr int tiny_members_per_lane = 4;

template <class T>
__global__ void __launch_bounds__(small_kernel_threads) multiply_tiny(const __grid_constant__ Gemm<T> problem) {
  const auto& [op_a, op_b, m, n, k, alpha_argument, a, b, beta_argument, c, count] = problem;
  const T alpha = alpha_argument.get();
  const T beta = beta_argument.get();
  const int half = lane_index() / 16;
  const int i = lane_index() % tiny_side;
  const int j = lane_index() / tiny_side % tiny_side;
  const Index first = thread_index() / warp_size * 2 * tiny_members_per_lane + half;

  T from_a[tiny_members_per_lane];
  T from_b[tiny_members_per_lane];
#pragma unroll
  for (int turn = 0; turn < tiny_members_per_lane; ++turn) {
    const Index member = first + 2 * turn;
    const bool reads = member < count && alpha != 0;
    from_a[turn] = reads && i < m && j < k ? a.member(member, op_a)(i, j) : T{};
    from_b[turn] = reads && i < k && j < n ? b.member(member, op_b)(i, j) : T{};
  }
#pragma unroll
  for (int turn = 0; turn < tiny_members_per_lane; ++turn) {
    T sum{};
#pragma unroll
    for (int l = 0; l < tiny_side; ++l) {
      sum += from_lane(from_a[turn], 16 * half + i + tiny_side * l) *
             from_lane(from_b[turn], 16 * half + l + tiny_side * j);
    }
    const Index member = first + 2 * turn;
    if (member < count && i < m && j < n) update(c.member(member)(i, j), alpha * sum, beta);
  }
}

/// A warp computes a member of up to `Down` by `Across` fragments, `Steps` fragments deep at a time.
template <class T, int Down, int Across, int Steps>
__global__ void __launch_bounds__(small_kernel_threads) multiply_by_warps(const __grid_constant__ Gemm<T> problem) {
  const Index member = thread_index() / warp_size;
  if (member >= problem.count) return;
  const Output<T> output{problem.c.batch[member],     problem.c.ld,        static_cast<int>(problem.m),
                         static_cast<int>(problem.n), problem.alpha.get(), problem.beta.get()};
  const int k = output.alpha == 0 ? 0 : static_cast<int>(problem.k);
  const Matrix<const T> a = problem.a.member(member, problem.op_a).from(Fragment::g(), Fragment::t());
  const Matrix<const T> b = problem.b.member(member, problem.op_b).from(Fragment::t(), Fragment::g());

  Fragment fragments[Across][Down];
  for (int first = 0; first < k; first += Steps * Fragment::depth) {
    T from_a[Steps][Down];
    T from_b[Steps][2 * Across];
#pragma unroll
    for (int step = 0; step < Steps; ++step) {
      const int l = first + step * Fragment::depth;
      const bool inside = l + Fragment::t() < k;
#pragma unroll
      for (int i = 0; i < Down; ++i)
        from_a[step][i] = inside && 8 * i + Fragment::g() < output.rows ? a(8 * i, l) : T{};
#pragma unroll
      for (int j = 0; j < 2 * Across; ++j) {
        from_b[step][j] = inside && 8 * j + Fragment::g() < output.columns ? b(l, 8 * j) : T{};
      }
    }
#pragma unroll
    for (int step = 0; step < Steps; ++step) {
#pragma unroll
      for (int j = 0; j < Across; ++j) {
        const double columns[2] = {from_b[step][2 * j], from_b[step][2 * j + 1]};
#pragma unroll
        for (int i = 0; i < Down; ++i) fragments[j][i].add_product(from_a[step][i], columns);
      }
    }
  }
#pragma unroll
  for (int j = 0; j < Across; ++j) {
#pragma unroll
    for (int i = 0; i < Down; ++i) output.store(fragments[j][i], i * Fragment::rows, j * Fragment::columns);
  }
}

}  // namespace sheaf::cuda
