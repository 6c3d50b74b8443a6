// The back-end interface: a device, and one kernel for each kind of problem.
#pragma once

#include <tuple>

#include "core/device.hpp"
#include "core/problems/gemm.hpp"
#include "core/problems/level1.hpp"
#include "core/problems/sparse.hpp"

namespace sheaf {

/// Queues a problem on a stream. The problem may be gone when it runs, so the kernel copies what it needs.
template <class Problem>
using Kernel = void (*)(const Problem&, Stream);

template <class... Problems>
using KernelsFor = std::tuple<Kernel<Problems>...>;

template <template <class> class Problem>
using RealKernels = KernelsFor<Problem<float>, Problem<double>>;

template <template <class> class Problem>
using AllKernels = KernelsFor<Problem<float>, Problem<double>, Problem<Complex<float>>, Problem<Complex<double>>>;

template <class... Tables>
using Joined = decltype(std::tuple_cat(Tables{}...));

/// Every problem that a back end solves. A back end that lacks one does not link.
using KernelTable = Joined<RealKernels<Gemm>,         //
                           RealKernels<GroupedGemm>,  //
                           RealKernels<AddTerms>,     //
                           RealKernels<ListSlices>,   //
                           AllKernels<Asum>,          //
                           AllKernels<FillProduct>,   //
                           AllKernels<GatherValues>,  //
                           KernelsFor<CountProduct, TransposePattern, EmptyRows, NarrowCount>>;

/// Fills the table from one generic lambda without captures, which takes `(const auto& problem, Stream)`.
template <class Generic>
KernelTable kernel_table(Generic generic) {
  KernelTable table;
  std::apply([&](auto&... kernels) { ((kernels = generic), ...); }, table);
  return table;
}

struct Backend {
  const char* name;
  bool runs_on_host;  ///< Any host pointer is a device pointer, and uncaptured work is done when a call returns.
  Devices& devices;
  Memory& memory;
  Streams& streams;
  KernelTable kernels;
};

/// The one function that a plug-in exports. It throws an Error that gives the cause if the back end cannot be used.
/// `interface` is a digest of this folder's headers, on which the library and the plug-in must agree.
using OpenBackend = const Backend*(const char* interface);

}  // namespace sheaf
