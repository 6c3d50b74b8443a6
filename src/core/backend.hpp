// The back-end interface: a device, and one kernel for each kind of problem.
#pragma once

#include "core/problems/dense.hpp"
#include "core/problems/fft.hpp"
#include "core/problems/random.hpp"
#include "core/problems/small_matrices.hpp"
#include "core/problems/solver_steps.hpp"
#include "core/problems/sparse.hpp"
#include "core/problems/vendor_calls.hpp"

namespace sheaf {

/// Every problem that a back end solves. A back end that lacks one does not link.
struct KernelTable
    : Joined<DenseKernels, FftKernels, RandomKernels, SmallMatrixKernels, SolverStepKernels, SparseKernels> {};

KernelTable kernel_table(auto generic) {
  KernelTable table{};
  table.fill(generic);
  return table;
}

struct Backend {
  const char* name;
  bool runs_on_host;  ///< Any host pointer is a device pointer.
  Devices& devices;
  Memory& memory;
  Streams& streams;
  KernelTable kernels;
  Index largest_triangle;  ///< The order up to which the Triangular kernel beats a recursion onto GEMM.
  WidestSmall* widest_small;
  const Vendor* vendor;     ///< Null if there is none.
  bool is_checked = false;  ///< SHEAF_CHECK, which the runtime applies.
};

/// The one function that a plug-in exports. It throws an Error that gives the cause if the back end cannot be used.
/// `interface` is a digest of this folder's headers, on which the library and the plug-in must agree.
using OpenBackend = const Backend*(const char* interface);

}  // namespace sheaf
