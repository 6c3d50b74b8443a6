// The conversion from any sparse format to any other, by way of CSR.
#include "ops/sparse/counts.hpp"
#include "ops/sparse/operations.hpp"

namespace sheaf::sparse {
namespace {

/// The lines of `a` that are those of `c`, as CSR.
SparseMatrix lines_for(const Context& context, Storage& storage, const SparseMatrix& a, const SparseMatrix& c,
                       bool with_values) {
  require_type(a.values.type, c);
  require(c.packing != Packing::block_slots, Fault::not_supported, "the target must not be blocked ELL");
  require(a.count == 1 && c.count == 1, Fault::not_supported, "the operands must not be batches");
  check_shape("the target", c.structure.rows, c.structure.columns, ceil_div(a.rows(), c.block.rows),
              ceil_div(a.columns(), c.block.columns));
  check_arrays("the source", a);
  SparseMatrix plain = a.is_plain() ? a : expanded(context, storage, a, with_values);
  if (a.is_padded()) {
    plain.structure.entries = unknown_entries;
    plain.structure.entries = entries_of(context, plain);
  }
  const Compressed lines = compress(context, storage, plain.after(c.to_lines()));
  const auto& [rows, columns, entries, base, starts, others] = lines.pattern;
  Values values = plain.values;
  if (with_values && lines.origins != nullptr) {
    values = storage.values(values.type, entries);
    gather_values(context, entries, lines.origins, plain.values, values);
  }
  return {{Format::csr, rows, columns, entries, indices(starts, base), indices(others, base)}, values};
}

/// What the target needs: its entries or blocks, or in ELL its width.
Index room_for(const Context& context, Storage& storage, const SparseMatrix& lines, const SparseMatrix& c) {
  if (c.is_padded()) return find_width(context, lines);
  if (c.packing == Packing::entries) return lines.structure.entries;
  SparseMatrix counted = c;
  counted.structure.row_indices = indices(storage.array<Index>(c.structure.rows + 1));
  return count_blocks(context, lines, counted);
}

}  // namespace

void measure_conversion(const Context& context, const SparseMatrix& a, SparseMatrix& c) {
  Storage storage(context);
  const Index room = room_for(context, storage, lines_for(context, storage, a, c, false), c);
  if (c.is_padded()) c.width = room;
  c.structure.entries = c.is_padded() ? room * c.structure.rows : room;
  c.analysis.reset();
}

void convert(const Context& context, const SparseMatrix& a, const SparseMatrix& c) {
  Storage storage(context);
  const SparseMatrix lines = lines_for(context, storage, a, c, true);
  const Index room = room_for(context, storage, lines, c);
  require(c.is_padded() ? c.width >= room : c.structure.entries == room, Fault::bad_size, "the target needs ",
          c.is_padded() ? "a width of " : "an nnz of ", room, ", which the analysis sets");
  check_arrays("the target", c);
  c.analysis.reset();
  if (c.is_padded()) return csr_to_ell(context, lines, c);
  if (c.packing == Packing::entries) {
    return copy_entries(context, lines, {c.after(c.to_lines()), c.values});
  }
  count_blocks(context, lines, c);
  fill_blocks(context, lines, c);
}

}  // namespace sheaf::sparse
