// How a CPU library without a batched call is given all the cores.
#pragma once

#include <omp.h>

#include <algorithm>

#include "peers.hpp"

namespace sheaf::bench {

/// Calls `call(i)` for each i below `count`. Groups come longest first, which suits the dynamic schedule.
template <class Call>
void parallel_loop(Index count, Call call) {
  const Index piece = std::max<Index>(1, count / (Index{256} * omp_get_max_threads()));
#pragma omp parallel for schedule(dynamic, piece)
  for (Index i = 0; i < count; ++i) call(i);
}

}  // namespace sheaf::bench
