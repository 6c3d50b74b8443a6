// Shares the draws among threads. Each value is a function of its place in the stream, whichever thread makes it.
#include "cpu/random/kernels.hpp"
#include "cpu/random/tiles.hpp"
#include "cpu/threads/parallel.hpp"
#include "kernels/sobol.hpp"

namespace sheaf::cpu {
namespace {

constexpr Index grain = 1 << 14;  ///< In draws.

/// Room for the longest draws, and for the block that Philox's phase reaches into.
using Tile = std::array<std::uint32_t, 4 * tile_draws + 4>;

/// Makes the draws from `first` on. The problem's last one may be cut short.
template <class Distribution>
void store_draws(const Draws<Distribution>& problem, const std::uint32_t* tile, int words, Index first, Index draws) {
  constexpr int values = Distribution::values;
  const Index whole = smaller(draws, problem.count / values - first);
  auto* const out = problem.out + first * values;
  convert_tile(problem.source.engine, problem.distribution, tile, whole, out);
  if (whole == draws) return;
  typename Distribution::Value last[values];
  convert_tile(problem.source.engine, problem.distribution, tile + whole * words, 1, last);
  std::copy_n(last, problem.count % values, out + whole * values);
}

template <class Distribution>
void draw_from_lanes(const Draws<Distribution>& problem) {
  const RandomSource& source = problem.source;
  const Index draws = ceil_div(problem.count, Distribution::values);
  int words = 0;
  kernels::with_lane_engine(source.engine, [&]<class Lane>(Lane /*type*/) {
    words = kernels::words_per_draw<typename Lane::Words, Distribution>;
  });
  const int team = team_for(static_cast<double>(draws), grain);
  parallel_ranges(smaller(draws, RandomLanes::count), team, Help::none, [&](Index begin, Index end) {
    Tile tile;
    while (begin < end) {
      const Index lane = (source.phase + begin) % RandomLanes::count;
      const Index width = std::min({tile_draws, end - begin, RandomLanes::count - lane});
      for (Index first = begin; first < draws; first += RandomLanes::count) {
        const Index count = smaller(width, draws - first);
        fill_from_lanes(source.engine, source.lanes, lane, count, words, tile.data());
        store_draws(problem, tile.data(), words, first, count);
      }
      begin += width;
    }
  });
}

template <class Distribution>
void draw_from_philox(const Draws<Distribution>& problem) {
  constexpr int words = Distribution::words;
  const RandomSource& source = problem.source;
  const Index draws = ceil_div(problem.count, Distribution::values);
  parallel_ranges(draws, team_for(static_cast<double>(draws), grain), Help::none, [&](Index begin, Index end) {
    Tile tile;
    for (Index first = begin; first < end; first += tile_draws) {
      const Index count = smaller(tile_draws, end - first);
      const Index word = source.phase + first * words;
      fill_from_philox(source.seed, source.counter + word / 4, ceil_div(word % 4 + count * words, 4), tile.data());
      store_draws(problem, tile.data() + word % 4, words, first, count);
    }
  });
}

template <class Distribution>
void draw_from_sobol(const Draws<Distribution>& problem) {
  const Index points = problem.count / problem.source.dimensions;
  parallel_parts(problem.source.dimensions, points, grain, [&](Index dimension, Index begin, Index end) {
    kernels::SobolWalk walk(problem.source, dimension, begin);
    for (Index point = begin; point < end; ++point, walk.advance(1)) {
      problem.out[dimension * points + point] = walk.value(problem.distribution);
    }
  });
}

}  // namespace

void run(const SeedLanes& problem) {
  kernels::with_lane_engine(problem.engine, [&]<class Lane>(Lane /*type*/) {
    parallel_ranges(RandomLanes::count, tile_draws,
                    [&](Index begin, Index end) { kernels::seed_lanes<Lane>(problem, begin, end); });
  });
}

template <class Distribution>
void run(const Draws<Distribution>& problem) {
  if (is_sobol(problem.source.engine)) {
    draw_from_sobol(problem);
  } else if constexpr (!std::is_same_v<Distribution, RandomBits<unsigned long long>>) {
    has_lanes(problem.source.engine) ? draw_from_lanes(problem) : draw_from_philox(problem);
  }
}

#define SHEAF_INSTANTIATE(Distribution) template void run(const Draws<Distribution>&);
SHEAF_EACH_DISTRIBUTION(SHEAF_INSTANTIATE)

}  // namespace sheaf::cpu
