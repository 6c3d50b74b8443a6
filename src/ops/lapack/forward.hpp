// How a routine reaches a GPU's vendor, or the system's LAPACK.
#pragma once

#include "core/problems/lapack_call.hpp"
#include "runtime/context.hpp"

namespace sheaf::lapack {

using runtime::Context;

/// Throws if no call can be forwarded now. An operation asks before it changes an operand.
void require_forwarding(const Context& context);

enum class Route { any, lapack };

/// On a GPU, a call that the vendor declines is made on a copy in host memory, and waits for the stream.
void forward(const Context& context, LapackCall call, Route route = Route::any);

/// Whether the vendor may beat a recursion onto GEMM at factorising these matrices. It takes one at a time.
template <class T>
bool suits_vendor(const Context& context, Index m, Index n, Matrices<T> a, Index count) {
  constexpr Index least_side = 256;
  constexpr Index side_per_member = 512;
  return context.backend.vendor != nullptr && context.dry_run == nullptr && a.batch.pointers == nullptr &&
         smaller(m, n) >= least_side && count <= larger(m, n) / side_per_member && !context.is_capturing();
}

/// Waits for the stream.
template <class T>
std::vector<T> download(const Context& context, const T* values, Index size) {
  std::vector<T> host(size);
  context.backend.memory.copy({.to = host.data(), .from = values, .width = host.size() * sizeof(T)}, context.stream);
  context.backend.streams.synchronize(context.stream);
  return host;
}

/// A workspace that the routine sizes. It may take a block of columns, and so many elements more.
inline LapackWork queried_work(Datatype type, Index longest_side, Index more = 0) {
  constexpr Index widest_block = 128;
  return {type, widest_block * longest_side + more, true};
}

}  // namespace sheaf::lapack
