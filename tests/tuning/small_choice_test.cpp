// The division of a GPU among small members, against the limits of each kind of GPU. It needs none.
#include "cuda/tuning/small_choice.hpp"

#include <gtest/gtest.h>

#include <set>

#include "core/problems/factors.hpp"
#include "tuning/gpus.hpp"

namespace sheaf::cuda {
namespace {

constexpr std::array element_sizes{4, 8, 16};

void expect_to_fit(const GroupShape& shape, Index element_bytes, const GpuLimits& gpu) {
  constexpr int static_bytes = 128;
  EXPECT_LE(shape.shared_bytes() + static_bytes, gpu.shared_bytes_per_block);
  EXPECT_EQ(shape.block_threads() % warp_size, 0);
  EXPECT_LE(shape.block_threads(), small_block_threads);
  EXPECT_EQ(shape.member_bytes % pack_bytes, 0);
  EXPECT_GE(shape.member_bytes, shape.tile_bytes + shape.array_bytes);
  if (shape.tile_bytes > 0) {
    EXPECT_EQ(shape.tile_bytes, element_bytes * shape.lines * shape.pitch);
  }
}

using TuningOfSmallMatrices = OnEachGpu;

TEST_P(TuningOfSmallMatrices, EveryWidthOfALineIsReachedAndFits) {
  std::set<int> reached;
  for (const Index bytes : element_sizes) {
    for (Index lines = 1; lines <= largest_small_order; ++lines) {
      for (Index length = 1; length <= largest_small_order; ++length) {
        const auto choice = choose_lines(lines, length, bytes, GetParam());
        ASSERT_TRUE(choice || larger(lines, length) > warp_size) << lines << " lines of " << length;
        if (!choice) continue;
        reached.insert(choice->width);
        ASSERT_TRUE(choice->width >= length && choice->shape.pitch >= length && choice->shape.threads >= lines);
        ASSERT_LE(choice->width * bytes, most_line_bytes);
        expect_to_fit(choice->shape, bytes, GetParam());
      }
    }
  }
  EXPECT_EQ(reached, std::set(line_widths.begin(), line_widths.end()));
}

TEST_P(TuningOfSmallMatrices, EverySpectrumAndSolveFits) {
  for (const Index bytes : element_sizes) {
    for (Index n = 1; n <= largest_small_order; ++n) {
      SCOPED_TRACE(testing::Message() << "order " << n << ", " << bytes << " bytes");
      const GpuLimits& gpu = GetParam();
      for (const GroupShape& shape : {choose_solve(n, bytes, gpu), choose_eigen(n, bytes, gpu),
                                      choose_svd(n, 1, bytes, gpu), choose_svd(n, 2 * n, bytes, gpu)}) {
        EXPECT_GE(shape.threads, n);
        EXPECT_GE(shape.pitch, n);
        expect_to_fit(shape, bytes, gpu);
      }
    }
  }
}

TEST_P(TuningOfSmallMatrices, APanelThatIsAskedForIsTaken) {
  for (const Index bytes : element_sizes) {
    for (Index rows = 1; rows <= 2 * largest_small_order; ++rows) {
      const Index lu = widest_small({SmallKernel::lu, rows, bytes, 1}, GetParam());
      const Index qr = widest_small({SmallKernel::qr, rows, bytes, 1}, GetParam());
      EXPECT_TRUE(lu == panel_width || choose_lines(rows, lu, bytes, GetParam())) << rows;
      EXPECT_TRUE(qr == panel_width || choose_lines(qr, rows, bytes, GetParam())) << rows;
      const Index solve = widest_small({SmallKernel::solve, rows, bytes, 1}, GetParam());
      EXPECT_GT(choose_solve(solve, bytes, GetParam()).tile_bytes, 0);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(On, TuningOfSmallMatrices, testing::ValuesIn(known_gpus), name_of_gpu);

}  // namespace
}  // namespace sheaf::cuda
