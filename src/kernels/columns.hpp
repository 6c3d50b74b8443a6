// Simple kernels on matrices, written once for both back ends.
//
// A problem is column-wise if it has extents() and an overload of column() in this namespace. That looks up what the
// column's elements share, and then calls `rows(begin, end, work)`, which calls `work(row)` for those rows of the range
// that the calling thread has been given: on the CPU a run of them, and on the GPU a few.
#pragma once

#include "core/views.hpp"

namespace sheaf::kernels {

struct Column {
  Index index;
  Index member;
};

/// Rows `begin`, `begin + step` and so on, before `end`.
struct Rows {
  Index begin;
  Index end;
  Index step;

  template <class Work>
  SHEAF_PORTABLE void operator()(Index first, Index last, Work work) const {
#ifdef __CUDA_ARCH__
    for (Index row = begin; row < smaller(end, last); row += step) {
      if (row >= first) work(row);
    }
#else
    for (Index row = larger(begin, first), stop = smaller(end, last); row < stop; ++row) work(row);
#endif
  }

  template <class Work>
  SHEAF_PORTABLE void operator()(Work work) const {
    (*this)(begin, end, work);
  }
};

template <class Problem>
concept ColumnWise = requires(const Problem& problem) {
  column(problem, Column{}, Rows{});
};

}  // namespace sheaf::kernels
