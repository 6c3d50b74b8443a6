// Sorts of a matrix's entries.
#include "ops/sparse/operations.hpp"

namespace sheaf::sparse {
namespace {

/// array[i] becomes the old array[order[i]].
void permute(const Context& context, Index n, const int* order, void* array, int* spare) {
  context.run(CopyIndices{n, indices(static_cast<int*>(array)), indices(spare), order});
  copy_bytes(context, array, spare, n * Index{sizeof(int)});
}

}  // namespace

void sort_entries(const Context& context, const Sparsity& a, int* permutation) {
  const Index n = a.entries;
  if (n == 0) return;
  Storage storage(context);
  int* const by_column = storage.array<int>(n);
  int* const by_row = storage.array<int>(n);
  int* const spare = storage.array<int>(n);
  Indices rows = a.row_indices.counts();
  if (a.format == Format::csr) {
    rows = indices(by_row);
    context.run(ExpandRows{a.rows, n, a.row_indices, rows});
  }
  // The sorts of COO are not told the base, so the keys are the indices as they are stored.
  context.run(SortByKey{n, static_cast<const int*>(a.column_indices.data), 0, a.columns + 1, by_column, nullptr});
  context.run(CopyIndices{n, rows, indices(spare), by_column});
  context.run(SortByKey{n, spare, 0, a.rows + 1, by_row, nullptr});
  int* const order = by_column;
  permute(context, n, by_row, order, spare);

  permute(context, n, order, a.column_indices.data, spare);
  if (a.format == Format::coo) permute(context, n, order, a.row_indices.data, spare);
  if (permutation != nullptr) permute(context, n, order, permutation, spare);
}

void sort_rows(const Context& context, const SparseMatrix& a, Unsorting& unsorting) {
  const Index n = a.structure.entries;
  Storage kept = Storage::lasting(context);
  int* const origins = kept.array<int>(n);
  int* const column_indices = kept.array<int>(n);
  if (n > 0) {
    copy_bytes(context, column_indices, a.structure.column_indices.data, n * Index{sizeof(int)});
    identity_permutation(context, n, indices(origins));
    Storage storage(context);
    const Values unsorted = storage.values(a.values.type, n);
    copy_bytes(context, unsorted.data, a.values.data, n * size_of(a.values.type));
    sort_entries(context, a.structure, origins);
    gather_values(context, n, origins, unsorted, a.values);
  }
  kept.retain(context);
  unsorting.storage.emplace(std::move(kept));
  unsorting.entries = n;
  unsorting.origins = origins;
  unsorting.column_indices = column_indices;
}

void unsort_rows(const Context& context, const SparseMatrix& a, const Unsorting& unsorting) {
  const Index n = a.structure.entries;
  require(n == unsorting.entries, Fault::bad_value, "nnz is ", n, ", but csru2csr has sorted ", unsorting.entries,
          " entries with this info");
  if (n == 0) return;
  require(!unsorting.storage->is_lost(), Fault::bad_value, "the device has been reset since csru2csr used this info");
  Storage storage(context);
  const Values sorted = storage.values(a.values.type, n);
  copy_bytes(context, sorted.data, a.values.data, n * size_of(a.values.type));
  exchange(context, Transfer::scatter, {n, n, indices(unsorting.origins), sorted}, {n, a.values});
  copy_bytes(context, a.structure.column_indices.data, unsorting.column_indices, n * Index{sizeof(int)});
  unsorting.storage->retain(context);
}

}  // namespace sheaf::sparse
