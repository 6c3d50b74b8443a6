// Copies as CSR without the small values.
#include <cmath>

#include "ops/sparse/counts.hpp"
#include "ops/sparse/operations.hpp"

namespace sheaf::sparse {
namespace {

/// Finds on the device the magnitude that so many percent of the values do not exceed.
template <class R>
const R* percentile(const Context& context, Storage& storage, const DenseMatrix& values, double percentage) {
  constexpr int digit_bits = Selected<R>::digit_bits;
  const Index size = values.rows * values.columns;
  // ROCm finds the rank in the values' own precision.
  const auto above_rank = static_cast<Index>(std::ceil(static_cast<R>(size) * (static_cast<R>(percentage) / 100)));
  auto* const state = storage.array<Selected<R>>(1);
  fill_bytes(context, state, 0, sizeof *state);
  for (int shift = 8 * sizeof(R) - digit_bits; shift >= 0 && size > 0; shift -= digit_bits) {
    for (const bool chooses : {false, true}) {
      context.run(SelectDigit<R>{{values.rows, values.columns, 1},
                                 values.view<const R>(),
                                 std::clamp<Index>(above_rank - 1, 0, size - 1),
                                 shift,
                                 chooses,
                                 state});
    }
  }
  return &state->magnitude;
}

/// What is kept of a source, whose values may also be seen as a dense matrix.
Kept with_threshold(const Context& context, Storage& storage, const Pruning& pruning) {
  Kept kept = pruning.source;
  const bool is_float = kept.values.type == ValueType::real32;
  if (pruning.threshold == nullptr) {
    const double percentage = pruning.percentage;
    require(percentage >= 0 && percentage <= 100, Fault::bad_value, "percentage is ", percentage,
            ", but must be from 0 to 100");
    kept.device_tolerance = is_float
                                ? static_cast<const void*>(percentile<float>(context, storage, pruning.all, percentage))
                                : percentile<double>(context, storage, pruning.all, percentage);
  } else if (context.pointer_mode == runtime::PointerMode::device) {
    kept.device_tolerance = pruning.threshold;
  } else {
    kept.tolerance =
        is_float ? *static_cast<const float*>(pruning.threshold) : *static_cast<const double*>(pruning.threshold);
  }
  return kept;
}

}  // namespace

Pruning pruning(const DenseMatrix& a, const void* threshold, double percentage) {
  return {nonzeros(a), a, threshold, percentage};
}

Pruning pruning(const SparseMatrix& a, const void* threshold, double percentage) {
  return {above(0, a), as_column({a.structure.entries, a.values}), threshold, percentage};
}

void count_pruned(const Context& context, const Pruning& pruning, const SparseMatrix& c, int* total) {
  Storage storage(context);
  const Kept kept = with_threshold(context, storage, pruning);
  const Indices& starts = c.structure.row_indices;
  if (pruning.all.rows == 0 || pruning.all.columns == 0) {
    if (starts) context.run(Sequence{kept.rows + 1, 0, starts});
    return context.deliver_zeros(total, 1);
  }
  count_kept(context, kept, static_cast<int*>(starts.data), total);
  context.run(ScanCounts{kept.rows, starts});
}

void fill_pruned(const Context& context, const Pruning& pruning, const SparseMatrix& c) {
  Storage storage(context);
  const Kept kept = with_threshold(context, storage, pruning);
  if (pruning.all.rows > 0 && pruning.all.columns > 0) copy_kept(context, kept, c);
}

}  // namespace sheaf::sparse
