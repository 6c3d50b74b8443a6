#include "ops/sparse/audit.hpp"

#include <numeric>

#include "ops/sparse/counts.hpp"

namespace sheaf::sparse {
namespace {

check::Region region(Argument argument, const void* data, Index element_bytes, Layout layout) {
  return {.name = argument.full_name(),
          .data = argument.use == Use::none ? nullptr : data,
          .element_bytes = element_bytes,
          .layout = layout,
          .is_written = argument.use != Use::read};
}

Layout contiguous(Index size) { return Layout::general(size, 1, size); }

void check_rising(Argument argument, const std::vector<Index>& values, int base) {
  const auto fall = std::ranges::is_sorted_until(values);
  if (fall == values.end()) return;
  fail(Fault::bad_value, argument.full_name(), " decreases at position ", fall - values.begin(), ", from ",
       fall[-1] + base, " to ", *fall + base);
}

Index check_range(Argument argument, const std::vector<Index>& values, int base, Index limit) {
  const auto stray = std::ranges::find_if(values, [&](Index value) { return value < 0 || value >= limit; });
  if (stray == values.end()) return values.empty() ? 0 : std::ranges::max(values) + 1;
  fail(Fault::bad_value, argument.full_name(), " holds ", *stray + base, " at position ", stray - values.begin(),
       *stray < 0 ? ", but the least that it may hold is " : ", but the most that it may hold is ",
       *stray < 0 ? base : limit - 1 + base);
}

}  // namespace

void Audit::scalar(Argument argument, const void* address, Index bytes) {
  check::Region scalar = region(argument, address, bytes, contiguous(1));
  scalar.reader = context_.scalar_reader();
  audit_.add_scalar(std::move(scalar));
}

void Audit::array(Argument argument, const int* data, Index size) {
  audit_.add(region(argument, data, sizeof(int), contiguous(size)));
}

void Audit::dense(Argument argument, const DenseMatrix& matrix) {
  const DenseMatrix stored = matrix.after(matrix.order == Order::by_columns ? Op::none : Op::transpose);
  check::Region dense = region(argument, stored.values.data, size_of(stored.values.type),
                               Layout::general(stored.rows, stored.columns, stored.ld));
  dense.count = stored.count;
  dense.stride = stored.stride;
  dense.works_in_place = works_in_place_;
  audit_.add(std::move(dense));
}

std::vector<Index> Audit::add(Argument argument, Indices at, Index size) {
  const Index width = at.wide ? sizeof(Index) : sizeof(int);
  const Index step = (Index{1} << at.shift) / width;
  audit_.add(region(argument, at.data, width, step == 1 ? contiguous(size) : Layout::vector(size, step)));
  const bool is_read = argument.use == Use::read || argument.use == Use::updated;
  if (!is_read || !at || size == 0 || !audit_.can_read()) return {};
  std::vector<std::byte> bytes = audit_.read<std::byte>(at.data, ((size - 1) * step + 1) * width);
  const Indices stored{bytes.data(), 0, at.wide, at.shift};
  std::vector<Index> values(size);
  for (Index i = 0; i < size; ++i) values[i] = larger(stored[i], -no_limit) - at.base;
  return values;
}

Index Audit::indices(Argument argument, Indices at, Index size, Index limit) {
  return check_range(argument, add(argument, at, size), at.base, limit);
}

void Audit::sorted_indices(Argument argument, Indices at, Index size, Index limit) {
  const std::vector<Index> values = add(argument, at, size);
  check_range(argument, values, at.base, limit);
  check_rising(argument, values, at.base);
}

Index Audit::starts(Argument argument, Indices at, Index lines, Index entries) {
  const bool is_touched = lines > 0 || argument.use == Use::written;  // No lines have one start, which is not read.
  const std::vector<Index> values = add(argument, at, is_touched ? smaller(lines, no_limit - 1) + 1 : 0);
  if (values.empty()) return larger(entries, 0);
  require(values.front() == 0, Fault::bad_value, argument.full_name(), " starts at ", values.front() + at.base,
          ", but the index base is ", at.base);
  check_rising(argument, values, at.base);
  require(entries == unknown_entries || values.back() == entries, Fault::bad_value, argument.full_name(), " counts ",
          values.back(), " entries, but the matrix is said to have ", entries);
  return values.back();
}

Index Audit::counts(Argument argument, const int* data, Index lines) {
  const std::vector<Index> values = add(argument, sheaf::indices(data), lines);
  check_range(argument, values, 0, no_limit);
  return std::reduce(values.begin(), values.end());
}

void Audit::matrix(Argument rows, Argument columns, Argument values, const SparseMatrix& a) {
  const Sparsity& structure = a.structure;
  const auto& [row_stride, column_stride, value_stride] = a.strides;
  Index entries = structure.entries;
  // Each member's indices are found to be in their blocks before the next member's are looked for.
  for (Index member = 0; member < (row_stride == 0 && column_stride == 0 ? 1 : a.count); ++member) {
    const auto of_member = [&](Indices at, Index stride) { return at ? at.from(member * stride) : at; };
    const Indices row_indices = of_member(structure.row_indices, row_stride);
    if (a.is_padded()) {  // Any column that the matrix lacks marks padding.
      add(columns, structure.column_indices, entries);
      break;
    }
    if (structure.format == Format::coo) {
      indices(rows, row_indices, entries, structure.rows);
    } else {
      entries = starts(rows, row_indices, structure.rows, structure.entries);
    }
    indices(columns, of_member(structure.column_indices, column_stride), entries, structure.columns);
  }
  entries *= a.block.size();
  dense(values, DenseMatrix{entries, 1, entries, a.values, Order::by_columns, a.count, value_stride});
}

void Audit::operand(const char* name, Uses uses, const SparseMatrix& a) {
  const Argument values{name, uses.values, "values"};
  const Argument rows{name, uses.indices, "row indices"};
  const Argument columns{name, uses.indices, "column indices"};
  switch (a.structure.format) {
    case Format::coo:
      return matrix(rows, columns, values, a);
    case Format::csr:
      return matrix({name, uses.starts, "row offsets"}, columns, values, a);
    case Format::csc:
      return matrix({name, uses.starts, "column offsets"}, rows, values,
                    {a.structure.transposed(), a.values, a.properties, a.count, a.strides});
  }
}

void Audit::operand(Argument argument, const SparseVector& x) {
  indices({argument.name, Use::read, "indices"}, x.at, x.entries, x.size);
  dense({argument.name, argument.use, "values"}, DenseVector{x.entries, x.values});
}

}  // namespace sheaf::sparse
