#include "ops/sparse/blocks.hpp"

#include <cstring>

#include "ops/sparse/counts.hpp"
#include "ops/sparse/product.hpp"

namespace sheaf::sparse {
namespace {

/// Where each row of blocks would start without its padding.
Indices unpadded_starts(const Context& context, Storage& storage, const SparseMatrix& a) {
  if (!a.is_padded()) return a.structure.row_indices;
  const Indices starts = indices(storage.array<Index>(a.structure.rows + 1));
  if (a.structure.rows > 0) context.run(CountBlocks{block_rows(a), starts});
  context.run(ScanCounts{a.structure.rows, starts});
  return starts;
}

void expand(const Context& context, const SparseMatrix& a, Indices block_starts, const SparseMatrix& c,
            bool is_backwards = false) {
  with_type(a.values.type, [&]<class T>(T) {
    context.run(ExpandBlocks<T>{blocks<T>(a), block_starts, c.structure.row_indices, c.structure.column_indices,
                                c.values.as<T>(), is_backwards});
  });
}

/// A term whose pattern has the blocks of `c` that `a` reaches, many times over.
Terms coarse_pattern(const Context& context, Storage& storage, SparseMatrix a, const SparseMatrix& c) {
  require_general("the source's descriptor", a);
  a.structure.entries = entries_of(context, a);
  check_indices("the source", a.structure);
  if (a.structure.entries == 0) return {};
  const Sparsity fine = a.is_plain() ? a.structure : expanded(context, storage, a, false).structure;
  const Coarsen problem{compress(context, storage, fine).pattern, c.block, storage.array<int>(c.structure.rows + 1),
                        storage.array<int>(fine.entries)};
  context.run(problem);
  const Sparsity coarse{Format::csr,
                        c.structure.rows,
                        c.structure.columns,
                        fine.entries,
                        indices(problem.row_starts),
                        indices(problem.column_indices)};
  return {{nullptr, std::nullopt, {"the source's descriptor", {coarse, {}}}}};
}

}  // namespace

BlockRows block_rows(const SparseMatrix& a) {
  constexpr Index usual_row = 8;
  const auto& [format, rows, columns, entries, starts, column_indices] = a.structure;
  return {rows,
          columns,
          entries == unknown_entries ? rows * usual_row : entries,
          starts,
          starts ? starts.from(1) : starts,
          column_indices,
          a.block};
}

SparseMatrix expanded(const Context& context, Storage& storage, const SparseMatrix& a, bool with_values,
                      Padding padding) {
  const bool keeps_padding = a.is_padded() && padding == Padding::kept;
  const Index rows = a.rows();
  const Index columns = a.columns() + (keeps_padding ? 1 : 0);
  const Index entries = a.structure.entries * a.block.size();
  const auto array = [&](Index size) {
    const bool is_wide = std::max(entries, columns) >= std::numeric_limits<int>::max();
    return is_wide ? indices(storage.array<Index>(size)) : indices(storage.array<int>(size));
  };
  SparseMatrix c{{Format::csr, rows, columns, entries, array(rows + 1), array(entries)},
                 with_values ? storage.values(a.values.type, entries) : Values{nullptr, a.values.type},
                 a.properties};
  if (entries == 0) {
    context.run(Sequence{rows + 1, 0, c.structure.row_indices});
  } else {
    expand(context, a, keeps_padding ? Indices{} : unpadded_starts(context, storage, a), c);
  }
  return c;
}

void store_expanded(const Context& context, const SparseMatrix& expansion, const SparseMatrix& a) {
  if (a.structure.entries == 0) return;
  Storage storage(context);
  expand(context, a, unpadded_starts(context, storage, a), {{}, expansion.values}, true);
}

void blocks_to_csr(const Context& context, const SparseMatrix& a, const SparseMatrix& c) {
  require_general("the source's descriptor", a);
  const Indices& starts = c.structure.row_indices;
  if (!starts) return;
  if (a.structure.rows == 0 || !has_entries(context, a)) return context.run(Sequence{c.structure.rows + 1, 0, starts});
  require(c.has_arrays() || entries_of(context, a) == 0, Fault::null_pointer,
          "the matrix has blocks, but an array of the result is null");
  expand(context, a, a.structure.row_indices, c);
}

void count_blocks(const Context& context, const SparseMatrix& a, const SparseMatrix& c, int* total) {
  Storage storage(context);
  count_sum(context, coarse_pattern(context, storage, a, c), c, total);
}

Index count_blocks(const Context& context, const SparseMatrix& a, const SparseMatrix& c) {
  Storage storage(context);
  return count_sum(context, coarse_pattern(context, storage, a, c), c);
}

void fill_blocks(const Context& context, const SparseMatrix& a, const SparseMatrix& c) {
  Storage storage(context);
  const Terms pattern = coarse_pattern(context, storage, a, c);
  if (pattern.empty() || !has_entries(context, a) || !has_entries(context, c)) return;
  fill_columns(context, pattern, c);
  with_type(c.values.type, [&]<class T>(T) {
    context.run(AddToBlocks<T>{scalar<T>(context, nullptr), {}, blocks<const T>(a), false, blocks<T>(c)});
  });
}

void pad_diagonal(const Context& context, const SparseMatrix& a, Index rows, const void* value) {
  const Index padding = a.rows() - rows;
  require(padding >= 0 && padding < a.block.rows, Fault::bad_size, "m is ", rows,
          ", which does not end in the last of ", a.structure.rows, " blocks of ", a.block.rows, " rows");
  if (padding == 0 || a.structure.entries == 0) return;
  with_type(a.values.type, [&]<class T>(T number) {
    std::memcpy(&number, value, sizeof number);
    context.run(PadDiagonal<T>{blocks<T>(a), a.block.rows - padding, number});
  });
}

void find_width(const Context& context, const SparseMatrix& a, int* width) {
  require_general("the source's descriptor", a);
  if (a.structure.rows == 0) return context.deliver_zeros(width, 1);
  context.deliver(width, 1, [&](int* out) {
    fill_bytes(context, out, 0, sizeof(int));
    context.run(CountBlocks{block_rows(a), {}, out});
  });
}

Index find_width(const Context& context, const SparseMatrix& a) {
  Context on_host = context;
  on_host.pointer_mode = runtime::PointerMode::host;
  int width = 0;
  find_width(on_host, a, &width);
  return width;
}

void csr_to_ell(const Context& context, const SparseMatrix& a, const SparseMatrix& c) {
  require_general("the source's descriptor", a);
  if (c.structure.entries == 0) return;
  has_entries(context, a);
  with_type(a.values.type, [&]<class T>(T) { context.run(FillSlots<T>{blocks<const T>(a), blocks<T>(c)}); });
}

void count_slots(const Context& context, const SparseMatrix& a, const SparseMatrix& c, int* total) {
  require_general("the source's descriptor", a);
  Storage storage(context);
  const Indices starts = unpadded_starts(context, storage, a);
  const Indices& out = c.structure.row_indices;
  if (out) context.run(CopyIndices{a.structure.rows + 1, starts, out});
  if (a.structure.rows == 0) return context.deliver_zeros(total, 1);
  deliver_count(context, "the matrix", static_cast<const Index*>(starts.address(a.structure.rows)), a.structure.entries,
                out.largest(), total);
}

void ell_to_csr(const Context& context, const SparseMatrix& a, const SparseMatrix& c) {
  require_general("the source's descriptor", a);
  if (a.structure.entries == 0 || !has_entries(context, c)) return;
  SparseMatrix entries = c;
  entries.structure.row_indices = {};
  expand(context, a, c.structure.row_indices, entries);
}

}  // namespace sheaf::sparse
