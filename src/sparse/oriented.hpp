// Operands as the product kernels want them: in CSR form after their op.
#pragma once

#include <optional>

#include "sparse/operations.hpp"

namespace sheaf::sparse {

/// The pattern of op(X), which is `rows` by `columns`: the caller's arrays, or their transpose in scratch memory.
class OrientedPattern {
 public:
  OrientedPattern(const Context& context, Op op, Index rows, Index columns, const PatternArgument& x)
      : pattern_{rows, columns, x.entries, x.descriptor->base(), x.row_starts, x.column_indices} {
    if (op == Op::none) return;
    CsrPattern stored = pattern_;
    std::swap(stored.rows, stored.columns);
    int* origins = storage_.emplace(context.backend.memory, context.stream, 2 * x.entries + rows + 1).data();
    int* column_indices = origins + x.entries;
    int* row_starts = column_indices + x.entries;
    context.run(TransposePattern{stored, row_starts, column_indices, origins});
    pattern_ = {rows, columns, x.entries, 0, row_starts, column_indices};
  }

  const CsrPattern& pattern() const { return pattern_; }

  /// For a transpose, the position of each entry in the caller's arrays.
  const int* origins() const { return storage_->data(); }

 private:
  CsrPattern pattern_;
  std::optional<Scratch<int>> storage_;
};

/// op(X) with its values.
template <class T>
class OrientedMatrix {
 public:
  OrientedMatrix(const Context& context, Op op, Index rows, Index columns, const PatternArgument& x, const T* values)
      : oriented_(context, op, rows, columns, x), values_(values) {
    if (op == Op::none) return;
    T* gathered = storage_.emplace(context.backend.memory, context.stream, x.entries).data();
    context.run(GatherValues<T>{x.entries, values, oriented_.origins(), op == Op::conjugate_transpose, gathered});
    values_ = gathered;
  }

  Csr<T> csr() const { return {oriented_.pattern(), values_}; }

 private:
  OrientedPattern oriented_;
  const T* values_;
  std::optional<Scratch<T>> storage_;
};

}  // namespace sheaf::sparse
