/* A generator that one thread of a program's kernel owns. rocrand_kernel.h and hiprand_kernel.h give it their names. */
#ifndef SHEAF_SHEAF_RANDOM_STATE_H
#define SHEAF_SHEAF_RANDOM_STATE_H

#include "../../hip/hip_vector_types.h"
#include "mrg.h"
#include "philox.h"
#include "xorwow.h"

#ifdef __cplusplus
namespace sheaf {
namespace rng {

template <class T, int Count>
struct Values {
  T at[Count];

  /// Log-normal values from normal ones.
  SHEAF_ANYWHERE Values exponentials(T mean, T deviation) const {
    Values result;
    for (int i = 0; i < Count; ++i) result.at[i] = exponential(mean + deviation * at[i]);
    return result;
  }
};

SHEAF_ANYWHERE inline float as_hip(const Values<float, 1>& x) { return x.at[0]; }
SHEAF_ANYWHERE inline float2 as_hip(const Values<float, 2>& x) { return make_float2(x.at[0], x.at[1]); }
SHEAF_ANYWHERE inline float4 as_hip(const Values<float, 4>& x) {
  return make_float4(x.at[0], x.at[1], x.at[2], x.at[3]);
}
SHEAF_ANYWHERE inline double as_hip(const Values<double, 1>& x) { return x.at[0]; }
SHEAF_ANYWHERE inline double2 as_hip(const Values<double, 2>& x) { return make_double2(x.at[0], x.at[1]); }
SHEAF_ANYWHERE inline double4 as_hip(const Values<double, 4>& x) {
  return make_double4(x.at[0], x.at[1], x.at[2], x.at[3]);
}

template <class Engine, uint64_t DefaultSeed>
class State {
 public:
  using Words = typename Engine::Words;

  SHEAF_ANYWHERE State() : engine_(Engine::seeded(DefaultSeed)) {}

  SHEAF_ANYWHERE State(uint64_t seed, uint64_t subsequence, uint64_t offset) : engine_(Engine::seeded(seed)) {
    discard_subsequence(subsequence);
    discard(offset);
  }

  SHEAF_ANYWHERE void discard(uint64_t words) { engine_.skip(words); }
  SHEAF_ANYWHERE void discard_subsequence(uint64_t count) { engine_.skip_subsequences(count); }
  SHEAF_ANYWHERE uint32_t next() { return engine_.next(); }
  SHEAF_ANYWHERE uint32_t operator()() { return next(); }

  SHEAF_ANYWHERE uint32_t bits() { return Words::bits(next()); }

  SHEAF_ANYWHERE uint4 four_words() {
    uint32_t words[4];
    draw(engine_, words);
    return make_uint4(Words::bits(words[0]), Words::bits(words[1]), Words::bits(words[2]), Words::bits(words[3]));
  }

  template <class T, int Count>
  SHEAF_ANYWHERE Values<T, Count> uniform() {
    constexpr int each = words_for<Words, T>();
    uint32_t words[Count * each];
    draw(engine_, words);
    Values<T, Count> values;
    for (int i = 0; i < Count; ++i) values.at[i] = Words::uniform(words + i * each, T());
    return values;
  }

  /// An even number of them.
  template <class T, int Count>
  SHEAF_ANYWHERE Values<T, Count> normal() {
    constexpr int each = words_for<Words, T>();
    uint32_t words[Count * each];
    draw(engine_, words);
    Values<T, Count> values;
    for (int i = 0; i < Count; i += 2) box_muller(Words::polar(words + i * each, T()), values.at + i);
    return values;
  }

  /// The second of each pair is kept for the next call in the same precision.
  template <class T>
  SHEAF_ANYWHERE T one_normal() {
    Spare<T>& kept = spare(T());
    kept.is_there = !kept.is_there;
    if (!kept.is_there) return kept.value;
    const Values<T, 2> pair = normal<T, 2>();
    kept.value = pair.at[1];
    return pair.at[0];
  }

  SHEAF_ANYWHERE uint4 four_poisson(double mean) {
    const uint32_t events[] = {poisson(mean), poisson(mean), poisson(mean), poisson(mean)};
    return make_uint4(events[0], events[1], events[2], events[3]);
  }

  /// The methods, and the means at which they change, are ROCm's.
  SHEAF_ANYWHERE uint32_t poisson(double mean) {
    if (mean < 64) return poisson_by_products(mean);
    if (mean <= 4000) return poisson_by_rejection(mean);
    return static_cast<uint32_t>(round(sqrt(mean) * one_normal<double>() + mean));
  }

 private:
  template <class T>
  struct Spare {
    T value;
    bool is_there;
  };

  SHEAF_ANYWHERE Spare<float>& spare(float) { return spare_float_; }
  SHEAF_ANYWHERE Spare<double>& spare(double) { return spare_double_; }
  SHEAF_ANYWHERE double unit() { return uniform<double, 1>().at[0]; }

  /// Knuth's method.
  SHEAF_ANYWHERE uint32_t poisson_by_products(double mean) {
    const double least = exp(-mean);
    uint32_t events = 0;
    for (double product = unit(); product > least; product *= unit()) ++events;
    return events;
  }

  /// Method PA of Atkinson (Applied Statistics 28, 1979), whose envelope is a logistic distribution.
  SHEAF_ANYWHERE uint32_t poisson_by_rejection(double mean) {
    const double slope = 3.141592653589793 / sqrt(3 * mean);
    const double bound = log((0.767 - 3.36 / mean) / slope) - mean;
    for (;;) {
      const double u = unit();
      const double events = floor(mean - log((1 - u) / u) / slope + 0.5);
      if (events < 0) continue;
      if (log(unit() * u * (1 - u)) <= bound + events * log(mean) - log_factorial(events) && u < 1) {
        return static_cast<uint32_t>(events);
      }
    }
  }

  /// Stirling's series. The host's lgamma writes to a global variable.
  SHEAF_ANYWHERE static double log_factorial(double n) {
    const double z = n + 1;
    return (z - 0.5) * log(z) - z + 0.9189385332046727 + (1 - (1 - 2 / (7 * z * z)) / (30 * z * z)) / (12 * z);
  }

  Engine engine_;
  Spare<float> spare_float_{};
  Spare<double> spare_double_{};
};

}  // namespace rng
}  // namespace sheaf
#endif

#endif
