// Simple kernels, written once for both back ends.
//
// A problem is element-wise if it has extents() and an overload of element() in this namespace. The back end calls
// element() once for each index of the extents, in any order and concurrently, with consecutive rows on neighbouring
// lanes.
#pragma once

#include "core/views.hpp"

namespace sheaf::kernels {

struct Position {
  Index row;
  Index column;
  Index member;
};

template <class Problem>
concept ElementWise = requires(const Problem& problem) {
  element(problem, Position{});
};

}  // namespace sheaf::kernels
