// What the LAPACK operations share.
#pragma once

#include "runtime/context.hpp"

namespace sheaf::lapack {

template <class T>
inline constexpr Op adjoint = is_complex<T> ? Op::conjugate_transpose : Op::transpose;

/// The most columns of so many rows that the back end's kernel takes at once.
template <class T>
Index widest(const runtime::Context& context, SmallKernel kernel, Index rows, Index count) {
  return context.backend.widest_small({kernel, rows, sizeof(T), count});
}

/// Where a recursion cuts more than panel_width columns.
inline Index first_half(Index columns) { return round_up(columns / 2, panel_width); }

}  // namespace sheaf::lapack
