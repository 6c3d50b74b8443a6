#include "cpu/random/tiles.hpp"

#include <numbers>

#include "cpu/simd.hpp"
#include "kernels/random.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/random/tiles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/contrib/math/math-inl.h>
#include "cpu/lanes-inl.hpp"
// clang-format on

// The engines are scalar code, which these loops inline for the compiler to vectorise.
HWY_BEFORE_NAMESPACE();
namespace sheaf::cpu::HWY_NAMESPACE {
namespace {

template <class Lane, int Words>
[[gnu::flatten]] void step_lanes(std::uint32_t* __restrict states, Index count, std::uint32_t* __restrict tile) {
  for (Index i = 0; i < count; ++i) {
    Lane lane = kernels::load_lane<Lane>({states}, i);
    for (int word = 0; word < Words; ++word) tile[i * Words + word] = lane.next();
    kernels::store_lane(lane, {states}, i);
  }
}

template <class Words, class Distribution, class T>
[[gnu::flatten]] void convert_draws(const Distribution distribution, const std::uint32_t* __restrict tile, Index draws,
                                    T* __restrict out) {
  for (Index i = 0; i < draws; ++i) {
    kernels::convert<Words>(distribution, tile + i * kernels::words_per_draw<Words, Distribution>,
                            out + i * Distribution::values);
  }
}

/// The C library's functions would be called for one value at a time. Even the last draws fill a vector, so that a
/// value does not depend on its place.
template <class Words, class T>
[[gnu::flatten]] void convert_draws(const Normal<T> normal, const std::uint32_t* __restrict tile, Index draws,
                                    T* __restrict out) {
  const hn::ScalableTag<T> d;
  HWY_ALIGN T first[tile_draws];
  HWY_ALIGN T second[tile_draws];
  for (Index i = 0; i < draws; ++i) {
    const rng::Polar<T> polar = Words::polar(tile + i * kernels::words_per_draw<Words, Normal<T>>, T());
    first[i] = polar.level;
    second[i] = polar.turns;
  }
  for (Index i = draws; i < round_up(draws, full_lanes<T>); ++i) first[i] = second[i] = 1;
  for (Index i = 0; i < draws; i += full_lanes<T>) {
    const auto radius = hn::Sqrt(hn::Mul(hn::Set(d, -2), hn::Log(d, hn::Load(d, first + i))));
    const auto angle = hn::Mul(hn::Set(d, 2 * std::numbers::pi_v<T>), hn::Load(d, second + i));
    hn::Store(hn::Mul(radius, hn::Sin(d, angle)), d, first + i);
    hn::Store(hn::Mul(radius, hn::Cos(d, angle)), d, second + i);
  }
  for (Index i = 0; i < draws; ++i) {
    out[2 * i] = kernels::from_standard(normal, first[i]);
    out[2 * i + 1] = kernels::from_standard(normal, second[i]);
  }
}

template <class Lane>
void step_lanes(std::uint32_t* states, Index count, int words, std::uint32_t* tile) {
  if constexpr (Lane::Words::per_double == 2) {
    if (words == 4) return step_lanes<Lane, 4>(states, count, tile);
  }
  (words == 1 ? step_lanes<Lane, 1> : step_lanes<Lane, 2>)(states, count, tile);
}

}  // namespace

void lane_words(Engine engine, std::uint32_t* states, Index count, int words, std::uint32_t* tile) {
  kernels::with_lane_engine(engine, [&](auto lane) { step_lanes<decltype(lane)>(states, count, words, tile); });
}

[[gnu::flatten]] void philox_words(std::uint64_t key, std::uint64_t first_block, Index blocks,
                                   std::uint32_t* __restrict tile) {
  for (Index i = 0; i < blocks; ++i) {
    const rng::PhiloxBlock block = rng::philox(key, first_block + i, 0);
    for (int word = 0; word < 4; ++word) tile[4 * i + word] = block.words[word];
  }
}

template <class Distribution>
void values(Engine engine, const Distribution& distribution, const std::uint32_t* tile, Index draws,
            typename Distribution::Value* out) {
  if (engine == Engine::mrg32k3a) return convert_draws<rng::Mrg32k3a::Words>(distribution, tile, draws, out);
  if (engine == Engine::mrg31k3p) return convert_draws<rng::Mrg31k3p::Words>(distribution, tile, draws, out);
  convert_draws<rng::WholeWords>(distribution, tile, draws, out);
}

}  // namespace sheaf::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sheaf::cpu {

void fill_from_lanes(Engine engine, RandomLanes lanes, Index first, Index count, int words, std::uint32_t* tile) {
  SHEAF_SIMD(lane_words)(engine, lanes.states + first, count, words, tile);
}

void fill_from_philox(std::uint64_t key, std::uint64_t first_block, Index blocks, std::uint32_t* tile) {
  SHEAF_SIMD(philox_words)(key, first_block, blocks, tile);
}

template <class Distribution>
void convert_tile(Engine engine, const Distribution& distribution, const std::uint32_t* tile, Index draws,
                  typename Distribution::Value* out) {
  SHEAF_SIMD(values<Distribution>)(engine, distribution, tile, draws, out);
}

// NOLINTBEGIN(bugprone-macro-parentheses): it is a type.
#define SHEAF_INSTANTIATE(Distribution) \
  template void convert_tile(Engine, const Distribution&, const std::uint32_t*, Index, Distribution::Value*);
// NOLINTEND(bugprone-macro-parentheses)
SHEAF_EACH_PSEUDO_DISTRIBUTION(SHEAF_INSTANTIATE)

}  // namespace sheaf::cpu
#endif
