// Transforms many lines of one length: cuts them into bundles, and deals those to threads.
#pragma once

#include <array>

#include "cpu/fft/bundle.hpp"

namespace sheaf::cpu::fft {

/// There is a line for each position on these axes, whose steps count reals.
using Loops = std::array<FftAxis, 3>;

inline constexpr FftAxis no_loop{1, 0, 0};

inline Loops one_loop(FftAxis axis) { return {no_loop, no_loop, axis}; }

inline Index count_of(const Loops& loops) { return loops[0].size * loops[1].size * loops[2].size; }

struct Offsets {
  Index in;
  Index out;
};

inline Offsets offsets_of(const Loops& loops, Index line) {
  const Index inner = line % loops[2].size;
  const Index middle = line / loops[2].size % loops[1].size;
  const Index outer = line / loops[2].size / loops[1].size;
  return {outer * loops[0].in_step + middle * loops[1].in_step + inner * loops[2].in_step,
          outer * loops[0].out_step + middle * loops[1].out_step + inner * loops[2].out_step};
}

/// The same lines, with the shortest steps innermost, and axes merged where one continues another.
Loops simplified(Loops loops);

template <class T>
void transform_lines(const Lines<T>& lines, const Loops& loops);

}  // namespace sheaf::cpu::fft
