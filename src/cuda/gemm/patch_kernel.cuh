// The kernel for batches of small members that lie end to end, and would fill the matrix instruction poorly. They are
// whole in shared memory, and each thread computes a patch of a few rows and columns.
#pragma once

#include <algorithm>
#include <numeric>

#include "cuda/gemm/whole_members.cuh"

namespace sheaf::cuda {

inline constexpr int patch_threads = 128;

/// A patch starts at the given element, and is spread evenly over the member, so that neighbouring lanes have
/// neighbouring rows.
template <int Side, class T>
__device__ void multiply_patch(const Tile<T>& member, Op op_a, Op op_b, const WholePlan<T>& plan, int top, int left) {
  const Matrix<const T> a = column_major(member.a, member.lda, op_a);
  const Matrix<const T> b = column_major(member.b, member.ldb, op_b);
  const Output<T>& output = member.output;
  const auto along_a = static_cast<int>(a.column_step);
  const auto along_b = static_cast<int>(b.row_step);
  const auto row = [&](int i) { return top + i * plan.down.value; };
  const auto column = [&](int j) { return left + j * plan.across; };
  // Rows and columns past the edge repeat the last one, and their results are dropped.
  const T* rows[Side];
  const T* columns[Side];
#pragma unroll
  for (int i = 0; i < Side; ++i) {
    rows[i] = &a(min(row(i), output.rows - 1), 0);
    columns[i] = &b(0, min(column(i), output.columns - 1));
  }
  const auto for_elements = [](auto visit) {
#pragma unroll
    for (int index = 0; index < Side * Side; ++index) visit(index % Side, index / Side);
  };

  T sums[Side][Side] = {};
#pragma unroll 2
  for (int l = 0; l < member.k; ++l) {
    for_elements([&](int i, int j) { sums[i][j] += rows[i][l * along_a] * columns[j][l * along_b]; });
  }
  const auto store = [&](auto scaled_old) {
    for_elements([&](int i, int j) {
      if (row(i) >= output.rows || column(j) >= output.columns) return;
      T* const c = output.c + column(j) * output.rows + row(i);
      *c = fma(output.alpha, sums[i][j], scaled_old(c));
    });
  };
  if (output.beta == 0) return store([](const T*) { return T{0}; });
  store([&](const T* c) { return output.beta * *c; });
}

template <class T, int Side>
__global__ void multiply_patches(const __grid_constant__ Gemm<T> problem, const __grid_constant__ WholePlan<T> plan) {
  for_tiles_in_shared<true>(problem, plan, threadIdx.x, patch_threads, [&](const Tile<T>& member, int top, int left) {
    multiply_patch<Side>(member, problem.op_a, problem.op_b, plan, top, left);
  });
}

/// About how many passes a warp's read of a factor takes. Lanes move on by a member, and by a column if those are deep.
/// The rounder such a step is, the fewer banks it visits. `sharers` are the patches that read the same elements.
template <class T>
double bank_passes(const SharedFactor<T>& factor, bool columns_are_deep, int sharers, int patches) {
  const auto passes = [](int step, double lanes) { return std::gcd(step, int{128 / sizeof(T)}) / lanes; };
  return std::max(
      {1.5, passes(factor.ld() * factor.columns, patches), columns_are_deep ? passes(factor.ld(), sharers) : 0});
}

/// The work of a block's lanes, idle ones too, for each element that it moves. The unit is a read of shared memory.
template <class T>
double patch_work(const Gemm<T>& p, const WholePlan<T>& plan, int side) {
  const double passes = bank_passes(plan.a, p.op_a != Op::none, plan.across, plan.tiles.value) +
                        bank_passes(plan.b, p.op_b == Op::none, plan.down.value, plan.tiles.value);
  const double of_patch = 8 + 2 * side * side + static_cast<double>(p.k * side) * passes;
  const Index lanes = round_up(plan.members * plan.tiles.value, warp_size);
  return of_patch * static_cast<double>(lanes * sizeof(T)) / static_cast<double>(plan.members * member_bytes(p));
}

/// The kernel of one side, with its plan for a problem whose members move whole.
template <class T>
struct Patches {
  const Gemm<T>* problem;
  WholePlan<T> plan;
  double work;
  void (*kernel)(Gemm<T>, WholePlan<T>);

  /// Declines if there is more work than that.
  bool try_within(double most_work, Stream stream) const {
    if (work > most_work) return false;
    // A small batch waits for its slowest block, so it is spread over the GPU, down to one patch for each thread.
    const Index share = ceil_div(problem->count, 8 * Gpu::current().processors);
    const Index one_turn = patch_threads / plan.tiles.value;
    WholePlan<T> spread = plan;
    spread.members = static_cast<int>(std::min<Index>(plan.members, std::max(share, one_turn)));
    launch(kernel, spread.shape(*problem, patch_threads, stream), *problem, spread);
    return true;
  }
};

/// The one of `Sides` that has the least work.
template <int... Sides, class T>
Patches<T> lightest_patches(const Gemm<T>& problem) {
  const auto patches = [&](int side, auto kernel) {
    const WholePlan<T> plan(problem, side, side, problem.k % 16 == 0);
    return Patches<T>{&problem, plan, patch_work(problem, plan, side), kernel};
  };
  return std::ranges::min({patches(Sides, multiply_patches<T, Sides>)...}, {}, &Patches<T>::work);
}

}  // namespace sheaf::cuda
