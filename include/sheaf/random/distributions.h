/* How random words become reals, for the library's generators and for those in a program's kernels. */
#ifndef SHEAF_SHEAF_RANDOM_DISTRIBUTIONS_H
#define SHEAF_SHEAF_RANDOM_DISTRIBUTIONS_H

#include <math.h>
#include <stdint.h>

#include "../host_device.h"

#ifdef __cplusplus
namespace sheaf {
namespace rng {

/// What Box and Muller's method starts from. Both lie in (0, 1].
template <class T>
struct Polar {
  T level;  ///< The radius is sqrt(-2 ln level).
  T turns;
};

/// For an engine whose words take every value of 32 bits. The last argument of these functions only names a type.
struct WholeWords {
  static constexpr int per_double = 2;

  SHEAF_ANYWHERE static uint32_t bits(uint32_t word) { return word; }

  SHEAF_ANYWHERE static float uniform(const uint32_t* words, float) {
    return (static_cast<float>(words[0]) + 1) * (1 / 4294967296.0F);
  }

  /// No step rounds.
  SHEAF_ANYWHERE static double uniform(const uint32_t* words, double) {
    return (static_cast<int32_t>(words[1] >> 11) * 4294967296.0 + words[0] + 1) * (1 / 9007199254740992.0);
  }

  SHEAF_ANYWHERE static Polar<float> polar(const uint32_t* words, float type) {
    return {uniform(words, type), uniform(words + 1, type)};
  }

  SHEAF_ANYWHERE static Polar<double> polar(const uint32_t* words, double type) {
    const uint32_t mixed[] = {words[0] ^ words[1] << 21, words[1], words[2] ^ words[3] << 21, words[3]};
    return {uniform(mixed, type), uniform(mixed + 2, type)};
  }
};

/// For an engine whose words run from 1 to `Largest`.
template <uint32_t Largest>
struct Residues {
  static constexpr int per_double = 1;

  SHEAF_ANYWHERE static uint32_t bits(uint32_t word) {
    return static_cast<uint32_t>((word - 1) * (4294967295.0 / (Largest - 1)));
  }

  template <class T>
  SHEAF_ANYWHERE static T uniform(const uint32_t* words, T) {
    return static_cast<T>(words[0] * (1.0 / Largest));
  }

  /// ROCm rounds to float here in either precision.
  template <class T>
  SHEAF_ANYWHERE static Polar<T> polar(const uint32_t* words, T) {
    return {uniform(words, float()), uniform(words + 1, float())};
  }
};

/// The words of one uniform T. A pair of normal ones takes twice as many.
template <class Words, class T>
SHEAF_ANYWHERE constexpr int words_for() {
  return sizeof(T) == sizeof(double) ? Words::per_double : 1;
}

SHEAF_ANYWHERE inline void box_muller(Polar<float> from, float* pair) {
  const float radius = sqrtf(-2 * logf(from.level));
  const float angle = 6.2831855F * from.turns;
#ifdef __CUDA_ARCH__
  pair[0] = radius * __sinf(angle);
  pair[1] = radius * __cosf(angle);
#else
  pair[0] = radius * sinf(angle);
  pair[1] = radius * cosf(angle);
#endif
}

SHEAF_ANYWHERE inline void box_muller(Polar<double> from, double* pair) {
  const double radius = sqrt(-2 * log(from.level));
#ifdef __CUDA_ARCH__
  sincospi(2 * from.turns, pair, pair + 1);
#else
  pair[0] = sin(6.283185307179586 * from.turns);
  pair[1] = cos(6.283185307179586 * from.turns);
#endif
  pair[0] *= radius;
  pair[1] *= radius;
}

SHEAF_ANYWHERE inline float exponential(float x) { return expf(x); }
SHEAF_ANYWHERE inline double exponential(double x) { return exp(x); }

/// An engine's next words.
template <class Engine, int Count>
SHEAF_ANYWHERE inline void draw(Engine& engine, uint32_t (&words)[Count]) {
  for (uint32_t& word : words) word = engine.next();
}

}  // namespace rng
}  // namespace sheaf
#endif

#endif
