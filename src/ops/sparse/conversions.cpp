// Conversions among dense, COO, CSR and CSC.
#include "ops/sparse/counts.hpp"
#include "ops/sparse/operations.hpp"

namespace sheaf::sparse {
namespace {

template <class T>
KeptValues<T> typed(const Kept& kept) {
  auto tolerance = Scalar<Real<T>>::of(static_cast<Real<T>>(kept.tolerance));
  tolerance.address = static_cast<const Real<T>*>(kept.device_tolerance);
  return {kept.rows,       kept.columns,        {kept.values.as<T>(), kept.row_step, kept.column_step},
          kept.row_starts, kept.column_indices, tolerance};
}

void count(const Context& context, const Kept& kept, Indices counts) {
  if (kept.rows == 0) return;
  with_type(kept.values.type, [&]<class T>(T) { context.run(CountKept<T>{typed<T>(kept), counts}); });
}

void copy(const Context& context, const Kept& kept, Indices row_starts, Indices column_indices, Values values) {
  if (kept.rows == 0) return;
  with_type(kept.values.type, [&]<class T>(T) {
    context.run(CopyKept<T>{typed<T>(kept), row_starts, column_indices, values.as<T>()});
  });
}

/// The rows of a dense matrix that are the lines of a sparse one, with where they start.
struct Lines {
  Kept kept;
  Sparsity structure;
  Index* starts;

  Lines(const Context& context, Storage& storage, const DenseMatrix& a, const SparseMatrix& b) {
    require_type(a.values.type, b);
    require_plain("matB", b);
    check_shape("matB", b.structure.rows, b.structure.columns, a.rows, a.columns);
    const Op op = b.to_lines();
    kept = nonzeros(a.after(op));
    structure = b.after(op);
    if (structure.format == Format::coo && kept.columns == 0) kept.rows = 0;  // No array is as long as its rows.
    starts = storage.array<Index>(kept.rows + 1);
    count(context, kept, indices(starts));
    context.run(ScanCounts{kept.rows, indices(starts)});
  }

  void copy_starts(const Context& context) const {
    if (structure.format == Format::coo || !structure.row_indices) return;
    context.run(CopyIndices{kept.rows + 1, indices(starts), structure.row_indices});
  }
};

}  // namespace

Kept nonzeros(const DenseMatrix& a) {
  const auto steps = a.view<std::byte>();
  return {a.rows, a.columns, a.values, steps.row_step, steps.column_step};
}

Kept above(double tolerance, const SparseMatrix& a) {
  require(tolerance >= 0, Fault::bad_value, "tol is ", tolerance, ", but must not be negative");
  constexpr Index usual_row = 8;
  const Sparsity& structure = a.structure;
  return {structure.rows, usual_row, a.values, 0, 1, structure.row_indices, structure.column_indices, tolerance};
}

void count_kept(const Context& context, const Kept& kept, int* counts, int* total) {
  if (kept.rows == 0) return context.deliver_zeros(total, 1);
  // Nothing but the row starts says whether a CSR matrix has entries.
  const Indices& stored = kept.row_starts;
  if (stored && kept.values.data == nullptr) {
    require(context.fetch(static_cast<const int*>(stored.address(kept.rows))) == stored.base, Fault::null_pointer,
            "csrValA is null");
  }
  count(context, kept, indices(counts));
  const auto starts = context.scratch<Index>(kept.rows + 1);
  context.run(CopyIndices{kept.rows, indices(counts), indices(starts.data())});
  context.run(ScanCounts{kept.rows, indices(starts.data())});
  deliver_count(context, "the matrix", starts.data() + kept.rows, stored ? 0 : kept.rows * kept.columns,
                indices(total).largest(), total);
}

void copy_kept(const Context& context, const Kept& kept, const int* counts, const SparseMatrix& c) {
  if (c.structure.format == Format::coo) {
    if (kept.rows == 0 || kept.columns == 0) return;
    const auto scanned = context.scratch<Index>(kept.rows + 1);
    SparseMatrix rows = c;
    rows.structure.format = Format::csr;
    rows.structure.row_indices = indices(scanned.data());
    if (!c.structure.row_indices) rows.structure.column_indices = {};  // Which is an error if there are entries.
    copy_kept(context, kept, counts, rows);
    if (rows.has_arrays())
      context.run(ExpandRows{kept.rows, kept.rows, indices(scanned.data()), c.structure.row_indices});
    return;
  }
  const Indices starts = c.structure.row_indices;
  if (!starts) return;
  if (kept.rows == 0 || (kept.columns == 0 && counts == nullptr))
    return context.run(Sequence{kept.rows + 1, 0, starts});
  context.run(CopyIndices{kept.rows, indices(counts), starts.counts()});
  context.run(ScanCounts{kept.rows, starts});
  copy_kept(context, kept, c);
}

void copy_kept(const Context& context, const Kept& kept, const SparseMatrix& c) {
  if (has_entries(context, c)) copy(context, kept, c.structure.row_indices, c.structure.column_indices, c.values);
}

void count_nonzeros(const Context& context, const DenseMatrix& a, SparseMatrix& b) {
  Storage storage(context);
  const Lines lines(context, storage, a, b);
  const Index total = context.fetch(lines.starts + lines.kept.rows);
  if (lines.structure.format != Format::coo) check_count("the matrix", total, lines.structure.row_indices.largest());
  lines.copy_starts(context);
  b.structure.entries = total;
  b.analysis.reset();
}

void to_sparse(const Context& context, const DenseMatrix& a, const SparseMatrix& b) {
  check_arrays("matB", b);
  Storage storage(context);
  const Lines lines(context, storage, a, b);
  const auto& [format, rows, columns, entries, row_indices, column_indices] = lines.structure;
  const Index total = context.fetch(lines.starts + lines.kept.rows);
  require(total == entries, Fault::bad_size, "matA has ", total, " values that are not zero, but matB has ", entries,
          " entries; the analysis sets their number");
  b.analysis.reset();
  lines.copy_starts(context);
  if (entries == 0) return;
  copy(context, lines.kept, indices(lines.starts), column_indices, b.values);
  if (format == Format::coo) context.run(ExpandRows{rows, entries, indices(lines.starts), row_indices});
}

void to_dense(const Context& context, const SparseMatrix& a, const DenseMatrix& b) {
  require_type(a.values.type, b);
  require_general("descr", a);
  check_shape("the dense matrix", b.rows, b.columns, a.rows(), a.columns());
  if (!a.is_plain()) {
    check_arrays("matA", a);
    Storage storage(context);
    return to_dense(context, expanded(context, storage, a), b);
  }
  if (b.rows == 0 || b.columns == 0) return;
  const bool is_empty =
      a.structure.entries == 0 || (a.structure.entries == unknown_entries && !has_entries(context, a));
  if (!is_empty) check_arrays("matA", a);
  const DenseMatrix stored = b.after(b.order == Order::by_columns ? Op::none : Op::transpose);
  with_type(b.values.type, [&]<class T>(T) {
    context.run(Blend<T>{{stored.rows, stored.columns, 1}, {}, nullptr, {}, stored.view<T>()});
    if (is_empty) return;
    Sparsity structure = a.structure;
    if (structure.entries == unknown_entries)
      structure.entries = b.rows * b.columns / 8 + 1;  // Only to share the work.
    context.run(AddToDense<T>{structure, a.values.as<T>(), b.view<T>()});
  });
}

void copy_entries(const Context& context, const SparseMatrix& a, const SparseMatrix& c) {
  const auto& [format, rows, columns, entries, starts, column_indices] = a.structure;
  const Indices& out = c.structure.row_indices;
  if (c.structure.format == Format::coo) {
    csr_to_coo(context, rows, entries, starts, out);
  } else if (out) {
    check_count("the matrix", entries, out.largest());
    if (entries == 0) return context.run(Sequence{rows + 1, 0, out});
    context.run(CopyIndices{rows + 1, starts, out});
  }
  if (entries == 0) return;
  context.run(CopyIndices{entries, column_indices, c.structure.column_indices});
  copy_bytes(context, c.values.data, a.values.data, entries * size_of(a.values.type));
}

void transpose(const Context& context, const SparseMatrix& a, const SparseMatrix& b, bool with_values) {
  const Sparsity& out = b.structure;
  if (!out.row_indices) return;
  Storage storage(context);
  const Compressed transposed = compress(context, storage, a.structure.transposed());
  const CsrPattern& pattern = transposed.pattern;
  context.run(CopyIndices{out.rows + 1, indices(pattern.row_starts), out.row_indices});
  if (out.entries == 0) return;
  context.run(CopyIndices{out.entries, indices(pattern.column_indices), out.column_indices});
  if (!with_values) return;
  if (a.is_plain()) return gather_values(context, out.entries, transposed.origins, a.values, b.values);
  with_type(a.values.type, [&]<class T>(T) {
    context.run(GatherRuns<T>{out.entries, a.block.size(), transposed.origins, a.values.as<T>(), b.values.as<T>()});
  });
}

void csr_to_coo(const Context& context, Index rows, Index entries, Indices row_starts, Indices row_indices) {
  if (rows > 0 && entries > 0) context.run(ExpandRows{rows, entries, row_starts, row_indices});
}

void coo_to_csr(const Context& context, Index rows, Index entries, Indices row_indices, Indices row_starts) {
  if (row_starts) context.run(FindStarts{rows, entries, row_indices, row_starts});
}

void identity_permutation(const Context& context, Index n, Indices permutation) {
  require(n - 1 <= permutation.largest(), Fault::bad_size, "n is too large for 32-bit indices");
  if (n > 0) context.run(Sequence{n, 1, permutation});
}

}  // namespace sheaf::sparse
