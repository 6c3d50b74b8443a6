/* MRG32k3a (L'Ecuyer, 1999) and MRG31k3p (L'Ecuyer and Touzin, 2000), seeded as ROCm seeds them. */
#ifndef SHEAF_SHEAF_RANDOM_MRG_H
#define SHEAF_SHEAF_RANDOM_MRG_H

#include "distributions.h"

#ifdef __cplusplus
namespace sheaf {
namespace rng {

/// x[n] = A1 x[n-1] + A2 x[n-2] + A3 x[n-3], modulo 2^Bits - Excess. A window is three terms, the oldest first.
template <int Bits, uint32_t Excess, uint32_t A1, uint32_t A2, int32_t A3>
struct Recurrence {
  static constexpr uint32_t modulus = static_cast<uint32_t>((uint64_t{1} << Bits) - Excess);

  /// Stands for n steps: x[i + n] is the sum of terms[j] x[i + j].
  struct Jump {
    uint32_t terms[3];
  };

  /// A much smaller number with the same residue.
  SHEAF_ANYWHERE static uint64_t folded(uint64_t x) {
    return uint64_t{Excess} * static_cast<uint32_t>(x >> Bits) + (x & ((uint64_t{1} << Bits) - 1));
  }

  SHEAF_ANYWHERE static uint64_t lowered(uint64_t x) { return x < modulus ? x : x - modulus; }

  SHEAF_ANYWHERE static uint32_t step(uint32_t* window) {
    const uint32_t oldest = A3 < 0 ? modulus - window[0] : window[0];
    const uint64_t sum = uint64_t{A1} * window[2] + uint64_t{A2} * window[1] + uint64_t{A3 < 0 ? -A3 : A3} * oldest;
    window[0] = window[1];
    window[1] = window[2];
    return window[2] = static_cast<uint32_t>(lowered(folded(folded(sum))));
  }

  /// Makes a jump `count` times.
  SHEAF_ANYWHERE static void advance(uint32_t* window, Jump jump, uint64_t count) {
    for (; count > 0; count >>= 1) {
      if ((count & 1) != 0) apply(jump, window);
      if (count > 1) jump = doubled(jump);
    }
  }

 private:
  SHEAF_ANYWHERE static uint32_t plus_product(uint32_t sum, uint32_t a, uint32_t b) {
    return static_cast<uint32_t>((uint64_t{a} * b + sum) % modulus);
  }

  SHEAF_ANYWHERE static void apply(const Jump& jump, uint32_t* window) {
    uint32_t sum[3] = {};
    for (int j = 0; j < 3; ++j, step(window)) {
      for (int i = 0; i < 3; ++i) sum[i] = plus_product(sum[i], jump.terms[j], window[i]);
    }
    for (int i = 0; i < 3; ++i) window[i] = sum[i];
  }

  /// The square, modulo the characteristic polynomial.
  SHEAF_ANYWHERE static Jump doubled(const Jump& jump) {
    const uint32_t factors[] = {static_cast<uint32_t>(A3 < 0 ? int64_t{modulus} + A3 : A3), A2, A1};
    uint32_t sum[5] = {};
    for (int j = 0; j < 3; ++j) {
      for (int i = 0; i < 3; ++i) sum[i + j] = plus_product(sum[i + j], jump.terms[i], jump.terms[j]);
    }
    for (int j = 1; j >= 0; --j) {
      for (int i = 0; i < 3; ++i) sum[i + j] = plus_product(sum[i + j], factors[i], sum[j + 3]);
    }
    return {{sum[0], sum[1], sum[2]}};
  }
};

/// The difference of two recurrences. Each also says how it is seeded, and how it reaches the next subsequence.
template <class First, class Second>
struct Mrg {
  using Words = Residues<First::modulus>;

  uint32_t state[6];  ///< The two windows.

  SHEAF_ANYWHERE static Mrg seeded(uint64_t seed) {
    if (seed == 0) seed = 12345;
    const uint32_t x = static_cast<uint32_t>(seed) ^ 0x55555555U;
    const uint32_t y = static_cast<uint32_t>(seed >> 32) ^ 0xAAAAAAAAU;
    return {{First::seeded(x, seed), First::seeded(y, seed), First::seeded(x, seed), Second::seeded(y, seed),
             Second::seeded(x, seed), Second::seeded(y, seed)}};
  }

  SHEAF_ANYWHERE uint32_t next() {
    const uint32_t first = First::step(state);
    const uint32_t second = Second::step(state + 3);
    return first > second ? first - second : first - second + First::modulus;
  }

  SHEAF_ANYWHERE void skip(uint64_t words) {
    First::advance(state, {{0, 1, 0}}, words);
    Second::advance(state + 3, {{0, 1, 0}}, words);
  }

  SHEAF_ANYWHERE void skip_subsequences(uint64_t count) {
    First::advance(state, First::subsequence(), count);
    Second::advance(state + 3, Second::subsequence(), count);
  }
};

// A seeded term is `part` times `seed`. For a large seed ROCm's products overflow, and these overflow alike.

struct Mrg32First : Recurrence<32, 209, 0, 1403580, -810728> {
  SHEAF_ANYWHERE static Jump subsequence() { return {{82758667U, 1871391091U, 4127413238U}}; }

  SHEAF_ANYWHERE static uint32_t seeded(uint32_t part, uint64_t seed) {
    const uint64_t sum = (lowered(folded((part >> 17) * seed)) << 17) + lowered(folded(part % (1U << 17) * seed));
    return static_cast<uint32_t>(lowered(folded(sum))) % modulus;
  }
};

struct Mrg32Second : Recurrence<32, 22853, 527612, 0, -1370589> {
  SHEAF_ANYWHERE static Jump subsequence() { return {{1511326704U, 3759209742U, 1610795712U}}; }

  SHEAF_ANYWHERE static uint32_t seeded(uint32_t part, uint64_t seed) {
    return static_cast<uint32_t>((((part >> 17) * seed % modulus << 17) + part % (1U << 17) * seed % modulus) %
                                 modulus);
  }
};

struct Mrg31First : Recurrence<31, 1, 0, 1 << 22, 129> {
  SHEAF_ANYWHERE static Jump subsequence() { return {{358115744U, 1884998244U, 601897748U}}; }
  SHEAF_ANYWHERE static uint32_t seeded(uint32_t part, uint64_t seed) {
    return static_cast<uint32_t>(part * seed % modulus);
  }
};

struct Mrg31Second : Recurrence<31, 21069, 1 << 15, 0, (1 << 15) + 1> {
  SHEAF_ANYWHERE static Jump subsequence() { return {{1407477216U, 1639496704U, 2002613992U}}; }
  SHEAF_ANYWHERE static uint32_t seeded(uint32_t part, uint64_t seed) {
    return static_cast<uint32_t>(part * seed % modulus);
  }
};

using Mrg32k3a = Mrg<Mrg32First, Mrg32Second>;  ///< Its subsequences are 2^76 words apart.
using Mrg31k3p = Mrg<Mrg31First, Mrg31Second>;  ///< Its subsequences are 2^72 words apart.

}  // namespace rng
}  // namespace sheaf
#endif

#endif
