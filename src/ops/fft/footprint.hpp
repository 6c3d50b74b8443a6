// The reals that a transform touches in one array. Only they count, so arrays and members may be interleaved.
#pragma once

#include "core/fft_sides.hpp"

namespace sheaf::fft {

/// The product of two sizes or steps. It refuses one that is larger than any machine's memory, so sums of a few such
/// products, in bytes, do not overflow.
Index checked_product(Index a, Index b);

class Footprint {
 public:
  Footprint() = default;
  Footprint(const FftSide& side, const FftAxes& axes);
  static Footprint contiguous(Index reals);

  /// The reals from the first to the last, with the gaps.
  Index span() const { return span_; }

  /// Whether two elements share a place.
  bool overlaps_itself() const;

  /// Whether it shares a place with another that starts `distance` reals further on.
  bool overlaps(const Footprint& other, Index distance) const;

 private:
  /// Any multiple of `step`, from `low` times to `high` times.
  struct Term {
    Index step;
    Index low;
    Index high;
  };

  static bool can_sum_to(Index target, std::vector<Term> terms);

  std::vector<Term> terms_;  ///< A place is a sum of them all.
  Index span_ = 0;
};

}  // namespace sheaf::fft
