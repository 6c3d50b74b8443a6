// Views of matrices in compressed sparse row form.
#pragma once

#include <limits>

#include "core/base.hpp"

namespace sheaf {

/// The positions of one row's entries, counted from zero.
struct EntryRange {
  int begin;
  int end;

  SHEAF_PORTABLE int size() const { return end - begin; }
};

/// Where the entries of a matrix are. Rows may be unsorted, and may name a column more than once.
struct CsrPattern {
  Index rows;
  Index columns;
  Index entries;
  int base;  ///< 0 or 1; both arrays count from it.
  const int* row_starts;
  const int* column_indices;

  SHEAF_PORTABLE EntryRange row(Index index) const { return {row_starts[index] - base, row_starts[index + 1] - base}; }
  SHEAF_PORTABLE int column(Index entry) const { return column_indices[entry] - base; }
};

template <class T>
struct Csr {
  CsrPattern pattern;
  const T* values;
};

/// The most entries that row starts counted from `base` can describe.
SHEAF_PORTABLE constexpr Index most_entries(int base) { return Index{0x7fffffff} - base; }

static_assert(most_entries(0) == std::numeric_limits<int>::max());

}  // namespace sheaf
