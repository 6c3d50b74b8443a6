// The problems of level 1.
#pragma once

#include <tuple>

#include "core/scalar.hpp"
#include "core/views.hpp"

namespace sheaf {

/// results[i] = the sum of |re| + |im| over member i. A kernel sees a positive n, increment and count.
template <class T>
struct Asum {
  Index n;
  Vectors<const T> x;
  Index count;
  Real<T>* results;

  auto batches() { return std::tie(x.batch); }
};

}  // namespace sheaf
