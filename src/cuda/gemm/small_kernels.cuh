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

/// A warp computes `Members` members of up to `Down` by `Across` fragments, `Steps` fragments deep at a time.
/// Offsets inside a member must fit an int.
template <class T, int Down, int Across, int Steps, int Members>
__global__ void __launch_bounds__(small_kernel_threads) multiply_by_warps(const __grid_constant__ Gemm<T> problem) {
  const Index first = thread_index() / warp_size * Members;
  if (first >= problem.count) return;
  const auto members = static_cast<int>(min(Index{Members}, problem.count - first));
  Output<T> output{
      nullptr,           problem.c.ld, static_cast<int>(problem.m), static_cast<int>(problem.n), problem.alpha.get(),
      problem.beta.get()};
  const int k = output.alpha == 0 ? 0 : static_cast<int>(problem.k);

  // Rows and columns past the edge repeat the last one, and their results are dropped.
  const auto a_steps = column_major<const T>(nullptr, problem.a.ld, problem.op_a);
  const auto b_steps = column_major<const T>(nullptr, problem.b.ld, problem.op_b);
  int rows[Down];
  int columns[2 * Across];
#pragma unroll
  for (int i = 0; i < Down; ++i)
    rows[i] = min(8 * i + Fragment::g(), output.rows - 1) * static_cast<int>(a_steps.row_step);
#pragma unroll
  for (int j = 0; j < 2 * Across; ++j) {
    columns[j] = min(8 * j + Fragment::g(), output.columns - 1) * static_cast<int>(b_steps.column_step);
  }

  Fragment fragments[Members][Across][Down];
  for (int done = 0; done < k; done += Steps * Fragment::depth) {
    T from_a[Members][Steps][Down] = {};
    T from_b[Members][Steps][2 * Across] = {};
#pragma unroll
    for (int member = 0; member < Members; ++member) {
      const T* a = problem.a.batch[first + min(member, members - 1)];
      const T* b = problem.b.batch[first + min(member, members - 1)];
#pragma unroll
      for (int step = 0; step < Steps; ++step) {
        const int l = done + step * Fragment::depth + Fragment::t();
#pragma unroll
        for (int i = 0; i < Down; ++i) {
          if (l < k) from_a[member][step][i] = __ldg(a + (rows[i] + l * static_cast<int>(a_steps.column_step)));
        }
#pragma unroll
        for (int j = 0; j < 2 * Across; ++j) {
          if (l < k) from_b[member][step][j] = __ldg(b + (columns[j] + l * static_cast<int>(b_steps.row_step)));
        }
      }
    }
#pragma unroll
    for (int step = 0; step < Steps; ++step) {
#pragma unroll
      for (int member = 0; member < Members; ++member) {
#pragma unroll
        for (int j = 0; j < Across; ++j) {
          const double pair[2] = {from_b[member][step][2 * j], from_b[member][step][2 * j + 1]};
#pragma unroll
          for (int i = 0; i < Down; ++i) fragments[member][j][i].add_product(from_a[member][step][i], pair);
        }
      }
    }
  }
#pragma unroll
  for (int member = 0; member < Members; ++member) {
    if (member >= members) break;
    output.c = problem.c.batch[first + member];
    output.store(fragments[member], 0, 0, Fragment::columns);
  }
}

}  // namespace sheaf::cuda
