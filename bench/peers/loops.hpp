// How a CPU library without a batched call is given all the cores.
#pragma once

#include <omp.h>

#include <algorithm>

#include "peers.hpp"

namespace sheaf::bench {

/// Uneven calls come longest first.
enum class Calls { alike, uneven };

/// OpenMP loops of `call(i)` for each i below `count`, each after `prepare()`. A dynamic schedule balances the load,
/// and a static one leaves the operands in the cache of the core that needs them next.
template <class Call>
Contestants parallel_loops(
    const std::string& name, Index count, Calls calls, const Call& call, void (*prepare)() = [] {}) {
  const Index threads = omp_get_max_threads();
  const auto dynamically = [=, piece = std::max<Index>(1, count / (256 * threads))] {
    prepare();
#pragma omp parallel for schedule(dynamic, piece)
    for (Index i = 0; i < count; ++i) call(i);
  };
  const auto statically = [=, piece = calls == Calls::alike ? (count + threads - 1) / threads : 1] {
    prepare();
#pragma omp parallel for schedule(static, piece)
    for (Index i = 0; i < count; ++i) call(i);
  };
  return {{name + " dynamic", dynamically}, {name + " static", statically}};
}

}  // namespace sheaf::bench
