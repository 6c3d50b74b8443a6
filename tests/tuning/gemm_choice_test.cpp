// The choice of a GEMM kernel, against the limits of each kind of GPU. It needs none.
#include <gtest/gtest.h>

#include <functional>

#include "tuning/batches.hpp"
#include "tuning/gpus.hpp"

namespace sheaf::cuda {
namespace {

template <class T>
void for_each_problem(const std::function<void(const Gemm<T>&)>& visit) {
  const std::vector<Index> sizes{1, 2, 3, 4, 7, 11, 16, 23, 32, 39, 48, 55, 64, 80, 96, 144, 192, 256, 3000};
  for (int variant = 0; variant < 8; ++variant) {
    const Op op_a = variant % 2 == 0 ? Op::none : Op::transpose;
    const Op op_b = variant / 2 % 2 == 0 ? Op::none : Op::transpose;
    for (const Index m : sizes) {
      for (const Index n : sizes) {
        for (const Index k : sizes) visit(batch<T>(op_a, op_b, m, n, k, variant / 4, (m + n + k) % 2 == 0 ? 1 : 5000));
      }
    }
  }
}

/// What a launch asks for.
struct Block {
  int threads;
  int shared_bytes;
};

template <class T>
void sweep(const GpuLimits& gpu) {
  const GemmTable& table = gemm_table<T>(gpu.has_fast_fp64);
  GemmTable unseen = table;
  const auto see = [](auto& list, const auto& kernel) {
    list.size = std::remove(list.kernels, list.kernels + list.size, kernel) - list.kernels;
  };
  for_each_problem<T>([&](const Gemm<T>& p) {
    const Overloaded block_of{
        [&](const ReductionKernel& kernel) {
          see(unseen.reductions, kernel);
          EXPECT_LE(std::max(p.m, p.n), kernel.side);
          return Block{warp_size, 0};
        },
        [&](const ThreadTileChoice& choice) {
          see(unseen.thread_tiles, choice.kernel);
          EXPECT_GT(choice.plan.members, 0);
          return Block{ThreadTileKernel::threads, choice.plan.shared_bytes};
        },
        [&](const MemberChoice& choice) {
          see(unseen.members, choice.kernel);
          return Block{choice.warps * warp_size, choice.plan.shared_bytes};
        },
        [&](const ElementChoice& choice) {
          const auto& [kernel, plan] = choice;
          see(unseen.elements, kernel);
          EXPECT_GT(plan.members, 0);
          EXPECT_LE(plan.members * (plan.a.padded_size() + plan.b.padded_size()), kernel.plane_size);
          return Block{kernel.threads, kernel.planes * kernel.plane_size * int{sizeof(T)}};
        },
        [&](const WarpKernel& kernel) {
          see(unseen.warps, kernel);
          EXPECT_TRUE(kernel.cuts || (p.m <= kernel.rows() && p.n <= kernel.columns()));
          return Block{WarpKernel::warps * warp_size, 0};
        },
        [&](const TileKernel& kernel) {
          see(kernel.mainloop == Mainloop::multistage ? unseen.tiles : unseen.hopper_tiles, kernel);
          return Block{kernel.warps_down * kernel.warps_across * warp_size,
                       kernel.shared_bytes(sizeof(T), p.op_a, p.op_b)};
        }};
    const Block block = std::visit(block_of, choose_gemm(p, gpu, table));
    constexpr int static_bytes = 128;
    EXPECT_TRUE(block.threads > 0 && block.threads <= 1024 &&
                block.shared_bytes + static_bytes <= gpu.shared_bytes_per_block)
        << p.m << " by " << p.n << " by " << p.k << ": " << block.threads << " threads, " << block.shared_bytes
        << " bytes";
  });
  const std::array left{unseen.reductions.size, unseen.thread_tiles.size, unseen.members.size,
                        unseen.elements.size,   unseen.warps.size,        unseen.tiles.size};
  EXPECT_EQ(left, decltype(left){}) << "are the kernels of each kind that no shape reaches";
  EXPECT_EQ(unseen.hopper_tiles.size, gpu.runs_hopper_code ? 0 : table.hopper_tiles.size);
}

using TuningOfGemm = OnEachGpu;

TEST_P(TuningOfGemm, EveryFloatKernelIsReachedAndFits) { sweep<float>(GetParam()); }
TEST_P(TuningOfGemm, EveryDoubleKernelIsReachedAndFits) { sweep<double>(GetParam()); }

TEST_P(TuningOfGemm, FloatStaysOffSlowFp64Units) {
  const GpuLimits& gpu = GetParam();
  const GemmTable& table = gemm_table<float>(gpu.has_fast_fp64);
  const bool uses_fp64 = table.sums_in_double || table.members.size > 0 || table.hopper_tiles.size > 0;
  EXPECT_EQ(uses_fp64, gpu.architecture == 80 || gpu.architecture == 90 || gpu.architecture == 100);
}

INSTANTIATE_TEST_SUITE_P(On, TuningOfGemm, testing::ValuesIn(known_gpus), name_of_gpu);

}  // namespace
}  // namespace sheaf::cuda
