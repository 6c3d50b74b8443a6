#include "sparse/compressed.hpp"

namespace sheaf::sparse {
namespace {

bool serves_as_it_is(const Sparsity& a) {
  return a.format == Format::csr && a.entries > 0 && a.row_indices.is_plain() && a.column_indices.is_plain();
}

CsrPattern as_it_is(const Sparsity& a) {
  return {a.rows,
          a.columns,
          a.entries,
          a.row_indices.base,
          static_cast<const int*>(a.row_indices.data),
          static_cast<const int*>(a.column_indices.data)};
}

}  // namespace

void require_32_bits(const char* what, Index size) {
  constexpr Index most = std::numeric_limits<int>::max();
  require(size <= most, Fault::not_supported, "an operand has ", size, " ", what, ", but this routine takes at most ",
          most);
}

CsrPattern Compressed::pattern_of(const Sparsity& structure) const {
  require(
      structure.rows == pattern.rows && structure.columns == pattern.columns && structure.entries == pattern.entries,
      Fault::bad_value, "a matrix is ", structure.rows, " by ", structure.columns, " with ", structure.entries,
      " entries, but the one that was analysed is ", pattern.rows, " by ", pattern.columns, " with ", pattern.entries);
  return serves_as_it_is(structure) ? as_it_is(structure) : pattern;
}

Compressed compress(const Context& context, Storage& storage, const Sparsity& structure) {
  const auto& [format, rows, columns, entries, row_indices, column_indices] = structure;
  require_32_bits("rows", rows);
  require_32_bits("columns", columns);
  require_32_bits("entries", entries);
  if (serves_as_it_is(structure)) return {as_it_is(structure)};

  int* const starts = storage.array<int>(rows + 1);
  int* const found = storage.array<int>(entries);
  Compressed result{{rows, columns, entries, 0, starts, found}};
  if (entries == 0) {
    context.run(Sequence{rows + 1, 0, indices(starts)});
  } else if (format == Format::csr) {
    context.run(CopyIndices{rows + 1, row_indices, indices(starts)});
    context.run(CopyIndices{entries, column_indices, indices(found)});
  } else {
    Storage temporary(context);
    Indices keys = row_indices;
    if (!keys.is_plain()) {
      keys = indices(found);  // Which is not needed until after the sort.
      context.run(CopyIndices{entries, row_indices, keys});
    }
    int* const origins = storage.array<int>(entries);
    context.run(SortByKey{entries, static_cast<const int*>(keys.data), keys.base, rows, origins, starts});
    Indices unsorted = column_indices;
    if (format == Format::csc) {
      unsorted = indices(temporary.array<int>(entries));
      context.run(ExpandRows{columns, entries, column_indices, unsorted});
    }
    context.run(CopyIndices{entries, unsorted, indices(found), origins});
    result.origins = origins;
  }
  return result;
}

void gather_values(const Context& context, Index n, const int* origins, Values in, Values out, bool conjugates) {
  with_type(in.type, [&]<class T>(T) {
    context.run(SparseExchange<T>{conjugates ? Transfer::gather_conjugates : Transfer::gather, n, indices(origins),
                                  out.as<T>(), in.as<T>()});
  });
}

}  // namespace sheaf::sparse
