/* XORWOW (Marsaglia, Xorshift RNGs, 2003), seeded as ROCm seeds it. */
#ifndef SHEAF_SHEAF_RANDOM_XORWOW_H
#define SHEAF_SHEAF_RANDOM_XORWOW_H

#include "distributions.h"
#include "xorwow_jumps.h"

#ifdef __cplusplus
namespace sheaf {
namespace rng {

/// Its subsequences are 2^67 words apart.
struct Xorwow {
  using Words = WholeWords;

  uint32_t state[6];  ///< The five words of the shift register, and the Weyl counter.

  SHEAF_ANYWHERE static Xorwow seeded(uint64_t seed) {
    const uint32_t p = 1228688033U * (static_cast<uint32_t>(seed) ^ 0x2c7f967fU);
    const uint32_t q = 2073658381U * (static_cast<uint32_t>(seed >> 32) ^ 0xa03697cbU);
    return {{123456789U + p, 362436069U ^ p, 521288629U + q, 88675123U ^ q, 5783321U + p, 6615241U + p + q}};
  }

  SHEAF_ANYWHERE uint32_t next() {
    shift();
    state[5] += increment;
    return state[4] + state[5];
  }

  SHEAF_ANYWHERE void skip(uint64_t words) {
    // A jump costs some hundred shifts, so the low bits are walked.
    for (uint64_t left = words % 256; left > 0; --left) shift();
    jump(words / 256, 8);
    state[5] += static_cast<uint32_t>(words) * increment;
  }

  /// The counter's period divides their length.
  SHEAF_ANYWHERE void skip_subsequences(uint64_t count) { jump(count, 67); }

 private:
  static constexpr uint32_t increment = 362437;

  SHEAF_ANYWHERE void shift() {
    const uint32_t oldest = state[0] ^ state[0] >> 2;
    for (int i = 0; i < 4; ++i) state[i] = state[i + 1];
    state[4] ^= state[4] << 4 ^ oldest ^ oldest << 1;
  }

  /// Shifts `count` times 2^`power` times. The shift is linear, so any number of them is a polynomial in one shift, of
  /// a degree below 160.
  SHEAF_ANYWHERE void jump(uint64_t count, int power) {
    for (; count > 0; count >>= 1, ++power) {
      if ((count & 1) == 0) continue;
      uint32_t sum[5] = {};
      for (int part = 0; part < 5; ++part) {
        const uint32_t terms = xorwow_jump(power)[part];
        for (int degree = 0; degree < 32; ++degree, shift()) {
          if ((terms >> degree & 1) == 0) continue;
          for (int i = 0; i < 5; ++i) sum[i] ^= state[i];
        }
      }
      for (int i = 0; i < 5; ++i) state[i] = sum[i];
    }
  }
};

}  // namespace rng
}  // namespace sheaf
#endif

#endif
