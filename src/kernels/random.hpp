// What both back ends do with the engines of the public headers: keeping lanes, and turning words into values.
#pragma once

#include <sheaf/random/mrg.h>
#include <sheaf/random/philox.h>
#include <sheaf/random/xorwow.h>

#include <cmath>

#include "core/problems/random.hpp"

namespace sheaf::kernels {

/// Calls `visit` with an object of the type of an engine that has lanes.
void with_lane_engine(Engine engine, auto visit) {
  if (engine == Engine::xorwow) visit(rng::Xorwow{});
  if (engine == Engine::mrg32k3a) visit(rng::Mrg32k3a{});
  if (engine == Engine::mrg31k3p) visit(rng::Mrg31k3p{});
}

template <class Lane>
SHEAF_PORTABLE Lane load_lane(RandomLanes lanes, Index index) {
  Lane lane;
  for (int word = 0; word < RandomLanes::words; ++word)
    lane.state[word] = lanes.states[word * RandomLanes::count + index];
  return lane;
}

template <class Lane>
SHEAF_PORTABLE void store_lane(const Lane& lane, RandomLanes lanes, Index index) {
  for (int word = 0; word < RandomLanes::words; ++word)
    lanes.states[word * RandomLanes::count + index] = lane.state[word];
}

template <class Lane>
SHEAF_PORTABLE void seed_lanes(const SeedLanes& problem, Index begin, Index end) {
  Lane start = Lane::seeded(problem.seed);
  start.skip(problem.offset / RandomLanes::count);
  for (Index index = begin; index < end; ++index) {
    start.skip_subsequences(index == begin ? begin : 1);
    Lane lane = start;
    if (index < static_cast<Index>(problem.offset % RandomLanes::count)) lane.next();
    store_lane(lane, problem.lanes, index);
  }
}

template <class Words, class Distribution>
inline constexpr int words_per_draw = sizeof(typename Distribution::Value) == 8
                                          ? Distribution::words* Words::per_double / 2
                                          : Distribution::words;

template <class T>
SHEAF_PORTABLE T from_standard(const Normal<T>& normal, T standard) {
  const T value = normal.mean + normal.deviation * standard;
  return normal.is_logarithm ? rng::exponential(value) : value;
}

// One draw of a pseudo-random engine.

template <class Words, class T>
SHEAF_PORTABLE void convert(RandomBits<T> /*distribution*/, const std::uint32_t* words, T* values) {
  const std::uint32_t bits = Words::bits(words[0]);
  for (int i = 0; i < RandomBits<T>::values; ++i) values[i] = static_cast<T>(bits >> 8 * sizeof(T) * i);
}

template <class Words, class T>
SHEAF_PORTABLE void convert(Uniform<T> /*distribution*/, const std::uint32_t* words, T* values) {
  values[0] = Words::uniform(words, T());
}

template <class Words, class T>
SHEAF_PORTABLE void convert(const Normal<T>& normal, const std::uint32_t* words, T* values) {
  rng::box_muller(Words::polar(words, T()), values);
  for (int i = 0; i < 2; ++i) values[i] = from_standard(normal, values[i]);
}

template <class Words>
SHEAF_PORTABLE void convert(const Tabulated& table, const std::uint32_t* words, unsigned* values) {
  const double place = table.size * (Words::bits(words[0]) * 0x1p-32);
  const auto slot = static_cast<int>(place);
  values[0] = table.least + (place - slot < table.chances[slot] ? slot : table.aliases[slot]);
}

}  // namespace sheaf::kernels
