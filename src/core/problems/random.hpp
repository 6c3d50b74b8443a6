// Random numbers. A draw takes a few words of an engine, and gives a few values.
#pragma once

#include "core/kernel_table.hpp"

namespace sheaf {

enum class Engine { xorwow, mrg32k3a, mrg31k3p, philox, sobol32, sobol64 };

constexpr bool has_lanes(Engine engine) { return engine < Engine::philox; }
constexpr bool is_sobol(Engine engine) { return engine > Engine::philox; }

/// The subsequences that take turns to make a generator's draws. Their number is part of ROCm's streams.
struct RandomLanes {
  static constexpr Index count = Index{1} << 17;
  static constexpr int words = 6;

  std::uint32_t* states;  ///< Word w of lane i is at w * count + i.
};

/// Starts each lane as though `offset` words had been taken from them in turn.
struct SeedLanes {
  Engine engine;
  std::uint64_t seed;
  std::uint64_t offset;
  RandomLanes lanes;
};

/// Where a generator stands. Each engine has only some of these.
struct RandomSource {
  static constexpr int sobol_bits = 64;

  Engine engine;
  std::uint64_t seed = 0;
  std::uint64_t counter = 0;  ///< Philox's next block, or Sobol's next point.
  Index phase = 0;            ///< The next word of that block, or the next lane.
  RandomLanes lanes{};
  Index dimensions = 1;
  const std::uint64_t* directions = nullptr;  ///< `sobol_bits` numbers for each dimension.
};

// The distributions. `words` and `values` are those of one draw from XORWOW or Philox.

template <class T>
struct RandomBits {
  using Value = T;
  static constexpr int words = 1;
  static constexpr int values = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
};

template <class T>
struct Uniform {
  using Value = T;
  static constexpr int words = sizeof(T) / 4;
  static constexpr int values = 1;
};

template <class T>
struct Normal {
  using Value = T;
  static constexpr int words = sizeof(T) / 2;
  static constexpr int values = 2;

  T mean;
  T deviation;
  bool is_logarithm;  ///< The values are its exponentials.
};

/// Outcomes from `least` on. An alias table has `aliases`, and the chance in each slot of keeping the slot's own
/// outcome. For Sobol's points, whose order must survive, `chances` are cumulative instead.
struct Tabulated {
  using Value = unsigned;
  static constexpr int words = 1;
  static constexpr int values = 1;

  unsigned least;
  unsigned size;
  const double* chances;
  const unsigned* aliases;
};

/// Values beyond `count` in the last draw are dropped. Lanes need `out` aligned for a whole draw, unless there is only
/// part of one. Sobol's values are stored dimension by dimension, and only they can have 64 bits.
template <class Distribution>
struct Draws {
  RandomSource source;
  Distribution distribution;
  typename Distribution::Value* out;
  Index count;
};

template <class... Distributions>
using DrawKernels = KernelsFor<Draws<Distributions>...>;

using RandomKernels =
    Joined<KernelsFor<SeedLanes>, DrawKernels<RandomBits<unsigned char>, RandomBits<unsigned short>,
                                              RandomBits<unsigned>, RandomBits<unsigned long long>, Uniform<float>,
                                              Uniform<double>, Normal<float>, Normal<double>, Tabulated>>;

}  // namespace sheaf

/// These apply a macro to each distribution, to instantiate a template. The first is for pseudo-random engines.
#define SHEAF_EACH_PSEUDO_DISTRIBUTION(macro)                                                                          \
  macro(RandomBits<unsigned char>) macro(RandomBits<unsigned short>) macro(RandomBits<unsigned>) macro(Uniform<float>) \
      macro(Uniform<double>) macro(Normal<float>) macro(Normal<double>) macro(Tabulated)
#define SHEAF_EACH_DISTRIBUTION(macro) SHEAF_EACH_PSEUDO_DISTRIBUTION(macro) macro(RandomBits<unsigned long long>)
