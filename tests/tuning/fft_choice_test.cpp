// The choice of a method for each length of a ragged FFT, against the limits of each kind of GPU. It needs none.
#include "cuda/tuning/fft_choice.hpp"

#include <gtest/gtest.h>

#include "tuning/gpus.hpp"

namespace sheaf::cuda {
namespace {

template <class T>
void expect_to_suit(Index length, const GpuLimits& gpu) {
  SCOPED_TRACE(length);
  constexpr Index point_bytes = 2 * sizeof(T);
  const FftChoice choice = choose_fft(length, point_bytes, gpu, fft_table<T>(gpu.has_fast_fp64));
  EXPECT_TRUE(choice.is_bluestein ? choice.factors.length() >= choice.points
                                  : choice.factors.length() == choice.points);
  EXPECT_TRUE(choice.rows >= 1 && choice.rows <= most_rows_per_block && choice.threads <= resident_fft_threads);
  const Index bytes = choice.rows * choice.slots_per_row() * point_bytes;
  EXPECT_EQ(choice.is_shared, bytes <= gpu.shared_bytes_per_block);
  for (const int radix : choice.factors.radices) EXPECT_TRUE(radix >= 2 && radix <= largest_radix);
  for (const int prime : choice.factors.primes) {
    EXPECT_TRUE(gpu.has_fast_fp64);
    const DenseTeam team = choose_team(prime, choice);
    EXPECT_LE(team.warps * warp_size, choice.threads);
    EXPECT_LE(team.tiles_per_warp, most_tiles_per_warp);
    EXPECT_GE(team.warps * team.tiles_per_warp * pairs_per_tile, prime / 2);
  }
}

using TuningOfFft = OnEachGpu;

TEST_P(TuningOfFft, EveryLengthHasAMethodThatFits) {
  for (Index length = 1; length < 1 << 20; length += length < 1000 ? 1 : length / 200) {
    expect_to_suit<float>(length, GetParam());
    expect_to_suit<double>(length, GetParam());
  }
}

TEST_P(TuningOfFft, OnlyManyRowsWithALargePrimeAreTakenFromTheVendor) {
  const GpuLimits& gpu = GetParam();
  const auto takes = [&](Index length, Index rows) {
    return outruns_vendor(length, rows, 2 * sizeof(double), gpu, fft_table<double>(gpu.has_fast_fp64));
  };
  EXPECT_EQ(takes(212, 10'000), gpu.has_fast_fp64);
  EXPECT_EQ(takes(97, 22'000), gpu.has_fast_fp64);
  EXPECT_FALSE(takes(212, 100) || takes(256, 10'000) || takes(1283, 5000) || takes(Index{53} << 20, 5000));
}

INSTANTIATE_TEST_SUITE_P(On, TuningOfFft, testing::ValuesIn(known_gpus), name_of_gpu);

}  // namespace
}  // namespace sheaf::cuda
