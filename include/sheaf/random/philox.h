/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, Parallel random numbers: as easy as 1, 2, 3, 2011). */
#ifndef SHEAF_SHEAF_RANDOM_PHILOX_H
#define SHEAF_SHEAF_RANDOM_PHILOX_H

#include "distributions.h"

#ifdef __cplusplus
namespace sheaf {
namespace rng {

struct PhiloxBlock {
  uint32_t words[4];
};

/// The counter's low half numbers the blocks of a subsequence, and its high half the subsequences.
SHEAF_ANYWHERE inline PhiloxBlock philox(uint64_t key, uint64_t low, uint64_t high) {
  uint32_t a = static_cast<uint32_t>(low);
  uint32_t b = static_cast<uint32_t>(low >> 32);
  uint32_t c = static_cast<uint32_t>(high);
  uint32_t d = static_cast<uint32_t>(high >> 32);
  for (uint32_t round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{0xD2511F53U} * a;
    const uint64_t second = uint64_t{0xCD9E8D57U} * c;
    a = static_cast<uint32_t>(second >> 32) ^ b ^ (static_cast<uint32_t>(key) + round * 0x9E3779B9U);
    b = static_cast<uint32_t>(second);
    c = static_cast<uint32_t>(first >> 32) ^ d ^ (static_cast<uint32_t>(key >> 32) + round * 0xBB67AE85U);
    d = static_cast<uint32_t>(first);
  }
  return {{a, b, c, d}};
}

/// The four words from word `phase` of a block on. An index that is no constant would keep them out of registers.
SHEAF_ANYWHERE inline PhiloxBlock straddling(const PhiloxBlock& block, const PhiloxBlock& following, unsigned phase) {
  const uint32_t* const x = block.words;
  const uint32_t* const y = following.words;
  if (phase == 1) return {{x[1], x[2], x[3], y[0]}};
  if (phase == 2) return {{x[2], x[3], y[0], y[1]}};
  if (phase == 3) return {{x[3], y[0], y[1], y[2]}};
  return block;
}

/// Its subsequences are 2^66 words apart.
struct Philox {
  using Words = WholeWords;

  uint64_t key;
  uint64_t low;
  uint64_t high;
  PhiloxBlock block;  ///< That of the counter.
  unsigned phase;     ///< How many of its words have been used.

  SHEAF_ANYWHERE static Philox seeded(uint64_t seed) { return {seed, 0, 0, philox(seed, 0, 0), 0}; }

  SHEAF_ANYWHERE uint32_t next() {
    const uint32_t word = straddling(block, block, phase).words[0];
    phase = (phase + 1) % 4;
    if (phase == 0) skip_blocks(1);
    return word;
  }

  SHEAF_ANYWHERE void skip(uint64_t words) {
    phase += static_cast<unsigned>(words % 4);
    skip_blocks(words / 4 + phase / 4);
    phase %= 4;
  }

  SHEAF_ANYWHERE void skip_subsequences(uint64_t count) {
    high += count;
    skip_blocks(0);
  }

  SHEAF_ANYWHERE void skip_blocks(uint64_t count) {
    low += count;
    if (low < count) ++high;
    block = philox(key, low, high);
  }
};

/// Four words take one block, whatever the phase.
SHEAF_ANYWHERE inline void draw(Philox& engine, uint32_t (&words)[4]) {
  const PhiloxBlock before = engine.block;
  engine.skip_blocks(1);
  const PhiloxBlock drawn = straddling(before, engine.block, engine.phase);
  for (int i = 0; i < 4; ++i) words[i] = drawn.words[i];
}

}  // namespace rng
}  // namespace sheaf
#endif

#endif
