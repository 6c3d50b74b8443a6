#include "cpu/launch/warp.hpp"

#include <bit>
#include <compare>

namespace sheaf::cpu {
namespace {

template <class Visit>
void for_each_lane(Lanes lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

unsigned depth_of(const kernel::Progress* progress) { return progress != nullptr ? progress->depth : 0; }

/// The outermost difference decides. Where there is none, a lane that is inside a call is behind one that has left it.
std::strong_ordering compare(const kernel::Progress* a, const kernel::Progress* b) {
  std::strong_ordering order = depth_of(b) <=> depth_of(a);
  while (depth_of(a) > depth_of(b)) a = a->outer;
  while (depth_of(b) > depth_of(a)) b = b->outer;
  for (; a != nullptr; a = a->outer, b = b->outer) {
    if (a->statement != b->statement) order = a->statement <=> b->statement;
    if (a->step != b->step) order = a->step <=> b->step;
  }
  return order;
}

}  // namespace

bool Warp::complete_operation() {
  Lanes unmasked = 0;
  for (Lanes left = waiting; left != 0;) {
    const Lanes mask = requests_[std::countr_zero(left)].mask;
    const Lanes members = with_mask(mask);
    if (mask == 0) {
      unmasked = members;
    } else if ((mask & live) == members) {
      release(members);
      return true;
    }
    left &= ~members;
  }
  if (unmasked == 0) return false;
  // A lane that has yielded may still be on its way to the same operation.
  const Lanes members = least_advanced(unmasked | yielded);
  if ((members & yielded) != 0) return false;
  release(members);
  return true;
}

Lanes Warp::with_mask(Lanes mask) const {
  Lanes found = 0;
  for_each_lane(waiting, [&](unsigned lane) { found |= requests_[lane].mask == mask ? lane_bit(lane) : 0; });
  return found;
}

Lanes Warp::least_advanced(Lanes candidates) const {
  const kernel::Progress* least = requests_[std::countr_zero(candidates)].progress;
  Lanes found = 0;
  for_each_lane(candidates, [&](unsigned lane) {
    const std::strong_ordering order = compare(requests_[lane].progress, least);
    if (std::is_lt(order)) {
      least = requests_[lane].progress;
      found = 0;
    }
    if (std::is_lteq(order)) found |= lane_bit(lane);
  });
  return found;
}

void Warp::release(Lanes members) {
  Lanes nonzero = 0;
  for_each_lane(members, [&](unsigned lane) {
    values_[lane] = requests_[lane].value;
    nonzero |= values_[lane] != 0 ? lane_bit(lane) : 0;
  });
  for_each_lane(members, [&](unsigned lane) { results_[lane] = {members, nonzero, values_.data()}; });
  waiting &= ~members;
  ready = members;
}

}  // namespace sheaf::cpu
