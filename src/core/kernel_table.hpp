// Tables with one kernel for each kind of problem.
#pragma once

#include "core/device.hpp"
#include "core/scalar.hpp"

namespace sheaf {

template <class Problem>
struct Kernel {
  /// Queues a problem on a stream. The problem may be gone when it runs, so the kernel copies what it needs.
  void (*queue)(const Problem&, Stream);

  /// `generic` is a lambda without captures, which takes `(const auto& problem, Stream)`.
  void fill(auto generic) { queue = generic; }
};

/// A table converts to each Kernel in it.
template <class... Tables>
struct Joined : Tables... {
  void fill(auto generic) { (Tables::fill(generic), ...); }
};

template <class... Problems>
using KernelsFor = Joined<Kernel<Problems>...>;

template <template <class> class... Problems>
using RealKernels = KernelsFor<Problems<float>..., Problems<double>...>;

template <template <class> class... Problems>
using ComplexKernels = KernelsFor<Problems<Complex<float>>..., Problems<Complex<double>>...>;

template <template <class> class... Problems>
using AllKernels = Joined<RealKernels<Problems...>, ComplexKernels<Problems...>>;

}  // namespace sheaf
