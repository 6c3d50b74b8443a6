// Any bytes are either refused with the file's name and a line, or give a well-formed matrix.
#include "matrix_market/matrix_market.hpp"

#include <stdexcept>
#include <string_view>

#include "input.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using sheaf::fuzz::insist;
  const std::string path = sheaf::fuzz::file_with(data, size);
  try {
    const sheaf::matrix_market::Matrix matrix = sheaf::matrix_market::read(path);
    std::pair last(0, -1);
    for (const auto& [row, column, value] : matrix.entries) {
      insist(std::pair(row, column) > last && row < matrix.rows && column >= 0 && column < matrix.columns);
      insist(matrix.is_complex || value.imag() == 0);
      last = {row, column};
    }
  } catch (const std::runtime_error& error) {
    insist(std::string_view(error.what()).starts_with(path + ", line "));
  }
  return 0;
}
