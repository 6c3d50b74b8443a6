#include "ops/fft/footprint.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "core/error.hpp"

namespace sheaf::fft {
namespace {

/// Tries only those multiples of the first step that the other terms can make up for. With the largest step first,
/// that leaves one or two in any layout whose dimensions nest.
template <class Term>
bool search(Index target, std::span<const Term> terms) {
  if (terms.empty()) return target == 0;
  const auto [step, low, high] = terms.front();
  Index least = 0;
  Index most = 0;
  for (const Term& term : terms.subspan(1)) {
    least += term.low * term.step;
    most += term.high * term.step;
  }
  const Index last = smaller(high, (target - least) / step);
  for (Index times = larger(low, (target - most) / step); times <= last; ++times) {
    if (search(target - times * step, terms.subspan(1))) return true;
  }
  return false;
}

}  // namespace

Index checked_product(Index a, Index b) {
  require(static_cast<double>(a) * static_cast<double>(b) < 0x1p56, Fault::bad_size,
          "the data is larger than any machine's memory");
  return a * b;
}

Footprint::Footprint(const FftSide& side, const FftAxes& axes) : Footprint(contiguous(side.width())) {
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const Index last = side.extent(axes, axis) - 1;
    if (last <= 0) continue;
    span_ += checked_product(last, axes[axis].*side.step) * side.width();
    terms_.push_back({axes[axis].*side.step * side.width(), 0, last});
  }
}

Footprint Footprint::contiguous(Index reals) {
  Footprint run;
  if (reals > 1) run.terms_.push_back({1, 0, reals - 1});
  run.span_ = reals;
  return run;
}

// Two elements share a place if the differences of their indices cancel. The first that is not 0 may be taken as
// positive.
bool Footprint::overlaps_itself() const {
  std::vector<Term> differences;
  for (const Term& term : terms_) {
    differences.push_back({term.step, 1, term.high});
    if (can_sum_to(0, differences)) return true;
    differences.back().low = -term.high;
  }
  return false;
}

bool Footprint::overlaps(const Footprint& other, Index distance) const {
  if (distance >= span_ || -distance >= other.span_) return false;
  std::vector<Term> differences = terms_;
  for (const Term& term : other.terms_) differences.push_back({term.step, -term.high, 0});
  return can_sum_to(distance, std::move(differences));
}

bool Footprint::can_sum_to(Index target, std::vector<Term> terms) {
  std::ranges::sort(terms, std::greater{}, &Term::step);
  std::vector<Term> merged;
  for (const Term& term : terms) {
    if (!merged.empty() && merged.back().step == term.step) {
      merged.back().low += term.low;
      merged.back().high += term.high;
    } else if (term.step > 0) {
      merged.push_back(term);
    }
  }
  return search<Term>(target, merged);
}

}  // namespace sheaf::fft
