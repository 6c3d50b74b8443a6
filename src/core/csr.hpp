// Views of sparse matrices. Rows may be unsorted, and may name a column more than once.
#pragma once

#include <limits>

#include "core/base.hpp"

namespace sheaf {

/// An array of 32- or 64-bit indices. They are stored counting from `base`, and read and written counting from zero.
struct Indices {
  void* data = nullptr;
  int base = 0;
  bool wide = false;
  int shift = wide ? 3 : 2;  ///< Neighbours are 2^shift bytes apart, which is more where two arrays are interleaved.

  SHEAF_PORTABLE void* address(Index i) const { return static_cast<char*>(data) + (i << shift); }

  SHEAF_PORTABLE Index operator[](Index i) const {
    return (wide ? *static_cast<const Index*>(address(i)) : *static_cast<const int*>(address(i))) - base;
  }

  SHEAF_PORTABLE void set(Index i, Index value) const {
    if (wide) {
      *static_cast<Index*>(address(i)) = value + base;
    } else {
      *static_cast<int*>(address(i)) = static_cast<int>(value + base);
    }
  }

  /// The same array, from position `i` on.
  SHEAF_PORTABLE Indices from(Index i) const { return {address(i), base, wide, shift}; }

  /// The same array, for numbers that count from no base.
  SHEAF_PORTABLE Indices counts() const { return {data, 0, wide, shift}; }

  /// How many of the first `size` indices, which must be sorted, are below `limit`.
  SHEAF_PORTABLE Index count_below(Index size, Index limit) const {
    Index low = 0;
    for (Index high = size; low < high;) {
      const Index middle = (low + high) / 2;
      if ((*this)[middle] < limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// Whether `data` is simply an array of int.
  bool is_plain() const { return shift == 2; }

  Index largest() const { return (wide ? std::numeric_limits<Index>::max() : std::numeric_limits<int>::max()) - base; }

  explicit operator bool() const { return data != nullptr; }
};

SHEAF_PORTABLE Indices indices(const int* data, int base = 0) { return {const_cast<int*>(data), base}; }
SHEAF_PORTABLE Indices indices(const Index* data, int base = 0) { return {const_cast<Index*>(data), base, true}; }

/// One of the threads that share a line of a matrix. It takes every `count`th entry.
struct Lane {
  int index = 0;
  int count = 1;
};

enum class Format { csr, csc, coo };

/// Where the entries of a matrix are, in any format.
struct Sparsity {
  /// A line is a row in CSR, a column in CSC, and this many entries in COO.
  static constexpr Index coo_line = 256;

  Format format;
  Index rows;
  Index columns;
  Index entries;
  Indices row_indices;     ///< In CSR, where each row starts.
  Indices column_indices;  ///< In CSC, where each column starts.

  Sparsity transposed() const {
    const Format other = format == Format::coo ? format : format == Format::csr ? Format::csc : Format::csr;
    return {other, columns, rows, entries, column_indices, row_indices};
  }

  Index lines() const {
    return format == Format::csr ? rows : format == Format::csc ? columns : ceil_div(entries, coo_line);
  }

  /// Calls `visit(entry, row, column)` for a lane's entries of one line.
  template <class Visit>
  SHEAF_PORTABLE void for_each(Index line, Lane lane, Visit visit) const {
    const auto loop = [&](Index begin, Index end, auto each) {
      for (Index entry = begin + lane.index; entry < end; entry += lane.count) each(entry);
    };
    if (format == Format::csr) {
      loop(row_indices[line], row_indices[line + 1], [&](Index i) { visit(i, line, column_indices[i]); });
    } else if (format == Format::csc) {
      loop(column_indices[line], column_indices[line + 1], [&](Index i) { visit(i, row_indices[i], line); });
    } else {
      const Index end = (line + 1) * coo_line;
      loop(line * coo_line, end < entries ? end : entries,
           [&](Index i) { visit(i, row_indices[i], column_indices[i]); });
    }
  }
};

/// The positions of one row's entries, counted from zero.
struct EntryRange {
  int begin;
  int end;

  SHEAF_PORTABLE int size() const { return end - begin; }
};

/// CSR with 32-bit indices, which is what products, solves and factorisations work on.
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

}  // namespace sheaf
