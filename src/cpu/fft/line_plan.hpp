// The plan for lines that take one vector lane each.
//
// The lines lie in a buffer of slots, and a slot holds one complex element of each. The stages work in place and
// decimate in frequency. Coprime factors need no twiddles between them (Good and Thomas), and the two permutations
// that this leaves cost nothing, since the lines are copied in and out slot by slot.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "core/scalar.hpp"

namespace sheaf::cpu::fft {

/// The slot of each element.
using Places = std::vector<std::int32_t>;

template <class T>
struct Stages;

/// A transform of odd length p acts on the sums of elements j and p - j with cosines, and on their differences with
/// sines. For a prime, both are convolutions of length h = (p - 1) / 2 in the order of a primitive root's powers.
template <class T>
struct Rader {
  std::shared_ptr<const Stages<T>> convolution;
  Places powers;                   ///< The first h.
  std::vector<Complex<T>> twists;  ///< They turn the sines' negacyclic convolution into a cyclic one.
  /// The spectra of the two kernels, slot by slot, and the slots where the products go for the second transform.
  std::vector<Complex<T>> cosines;
  std::vector<Complex<T>> sines;
  Places next;
};

/// Transforms of `radix` slots that are `stride` apart, in each block of `radix` times `stride`.
template <class T>
struct Stage {
  Index radix;
  Index stride;
  /// For an odd radix without `rader`, the roots to the powers j k, for j and k from 1 to (radix - 1) / 2.
  std::shared_ptr<const std::vector<Complex<T>>> matrix;
  std::shared_ptr<const Rader<T>> rader;
  std::vector<Complex<T>> twiddles;  ///< None, or for each transform of a block one for each output but the first.
};

/// A complex transform with a negative exponent.
template <class T>
struct Stages {
  Index size;
  std::vector<Stage<T>> list;
  /// Both have an entry for `size` too, where a real transform keeps its Nyquist mode.
  Places in;
  Places out;
  Index scratch_slots = 0;
};

/// A real line of even length is a complex one of half that length, and one of odd length has zeros for imaginary
/// parts.
template <class T>
struct LinePlan {
  Index length;
  std::shared_ptr<const Stages<T>> stages;
  std::vector<Complex<T>> untangling;  ///< Only where the length is halved.
  double cycles;                       ///< For a vector of lines.
};

/// For k from 0 to n / 4, the factor -i exp(-2 pi i k / n). With it, modes k and n / 2 - k of n reals follow from those
/// of the same data read as n / 2 complex numbers.
template <class T>
std::vector<Complex<T>> untangling_factors(Index n);

/// The plans that one planner makes share their tables.
template <class T>
class Planner {
 public:
  LinePlan<T> line(Index length, bool is_real);

 private:
  std::shared_ptr<const Stages<T>> stages(Index size);
  Stage<T> untwiddled_stage(Index radix, Index stride);
  Rader<T> rader(Index prime, Index length);

  std::map<Index, std::shared_ptr<const Stages<T>>> stages_;
  std::map<Index, Stage<T>> radices_;
};

}  // namespace sheaf::cpu::fft
