// One view of the formats that store a matrix row by row: CSR and BSR, ELL and blocked ELL.
#pragma once

#include "core/csr.hpp"

namespace sheaf {

struct BlockShape {
  Index rows = 1;
  Index columns = 1;
  bool by_rows = false;

  SHEAF_PORTABLE Index size() const { return rows * columns; }
  SHEAF_PORTABLE Index row_step() const { return by_rows ? columns : 1; }
  SHEAF_PORTABLE Index column_step() const { return by_rows ? 1 : rows; }
};

/// Its sizes and indices count blocks. Without starts it is ELL: slot s of row i is block s `rows` + i, and a column
/// that the matrix lacks marks padding.
struct BlockRows {
  Index rows;
  Index columns;
  Index blocks;  ///< If there are starts, a guess will do.
  Indices starts;
  Indices ends;
  Indices column_indices;
  BlockShape shape;

  struct Span {
    Index begin;
    Index end;
    Index step;
  };

  SHEAF_PORTABLE bool is_padded() const { return starts.data == nullptr; }
  SHEAF_PORTABLE bool has_column(Index column) const { return column >= 0 && column < columns; }
  SHEAF_PORTABLE Span row(Index index) const {
    return is_padded() ? Span{index, blocks, rows} : Span{starts[index], ends[index], 1};
  }

  SHEAF_PORTABLE Index scalar_rows() const { return rows * shape.rows; }
  SHEAF_PORTABLE Index scalars() const { return blocks * shape.size(); }

  /// Calls `visit(position, column)` for each element in one row of elements, in the order of the blocks.
  template <class Visit>
  SHEAF_PORTABLE void for_each(Index scalar_row, Visit visit) const {
    const Span span = row(scalar_row / shape.rows);
    const Index offset = scalar_row % shape.rows * shape.row_step();
    for (Index block = span.begin; block < span.end; block += span.step) {
      const Index column = column_indices[block];
      for (Index j = 0; j < shape.columns && has_column(column); ++j) {
        visit(block * shape.size() + offset + j * shape.column_step(), column * shape.columns + j);
      }
    }
  }
};

template <class T>
struct Blocks {
  BlockRows pattern;
  T* values;
};

}  // namespace sheaf
