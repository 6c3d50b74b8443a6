// Matrix Market files, plain or gzipped.
#pragma once

#include <complex>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace sheaf::matrix_market {

/// Of rows, of columns and of entries.
inline constexpr std::int64_t limit = std::numeric_limits<int>::max();

/// Zero-based.
struct Entry {
  int row;
  int column;
  std::complex<double> value;
};

/// Its memory depends on its entries alone, however many rows it has.
struct Matrix {
  int rows = 0;
  int columns = 0;
  bool is_complex = false;
  std::vector<Entry> entries;  ///< By row and then by column, with no two at one place.
};

/// Expands a symmetry, sums duplicates and keeps explicit zeros. A pattern's values are ones.
/// Throws a runtime_error with the file's name, the line and the cause.
Matrix read(const std::string& path);

}  // namespace sheaf::matrix_market
