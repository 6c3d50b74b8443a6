// Numbers of entries that only the device knows.
#pragma once

#include "ops/sparse/operands.hpp"

namespace sheaf::sparse {

/// In place of a number of entries that the caller does not pass.
inline constexpr Index unknown_entries = -1;

/// The entries or blocks of a matrix. If they are unknown it waits for the end of the last row, or column.
inline Index entries_of(const Context& context, const SparseMatrix& matrix) {
  const Sparsity lines = matrix.after(matrix.to_lines());
  if (lines.entries != unknown_entries) return lines.entries;
  if (lines.rows == 0) return 0;
  const Indices& starts = lines.row_indices;
  const void* const end = starts.address(lines.rows);
  const Index entries =
      (starts.wide ? context.fetch(static_cast<const Index*>(end)) : context.fetch(static_cast<const int*>(end))) -
      starts.base;
  require(entries >= 0, Fault::bad_value, "the last of the row or column pointers is below the index base");
  return entries;
}

/// Whether a CSR or CSC matrix may have any. It waits to find out only if an array of them is null, which is an error
/// if there are.
inline bool has_entries(const Context& context, const SparseMatrix& matrix) {
  const Sparsity lines = matrix.after(matrix.to_lines());
  if (lines.column_indices && matrix.values.data != nullptr) return lines.entries != 0;
  require(entries_of(context, matrix) == 0, Fault::null_pointer, "the matrix has entries, but the array of their ",
          lines.column_indices ? "values" : "indices", " is null");
  return false;
}

inline void check_count(const char* what, Index count, Index limit) {
  require(count <= limit, Fault::bad_size, what, " has ", count, " entries, but 32-bit row pointers hold at most ",
          limit);
}

/// Brings a count, which is known not to exceed `bound`, to where the pointer mode says.
inline void deliver_count(const Context& context, const char* what, const Index* count, Index bound, Index limit,
                          int* out) {
  const bool on_device = context.pointer_mode == runtime::PointerMode::device;
  if (on_device) {
    context.run(NarrowCount{count, limit, out});
    // Waiting only serves to report an overflow. Under capture, the count of -1 has to do that.
    if (bound <= limit || context.is_capturing()) return;
  }
  const Index found = context.fetch(count);
  check_count(what, found, limit);
  if (!on_device) *out = static_cast<int>(found);
}

}  // namespace sheaf::sparse
