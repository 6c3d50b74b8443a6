// Writes a Matrix Market file whole or not at all.
#pragma once

#include <zlib.h>

#include "matrix_market/matrix_market.hpp"

namespace sheaf::matrix_market {

/// The text goes to a temporary file beside the target, which takes the target's name in finish(). An exception or a
/// signal that ends the program removes it. A device or a pipe is written directly. One may exist at a time.
class Writer {
 public:
  /// A name that ends in .gz gets gzip.
  explicit Writer(std::string path);
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { discard(); }

  bool is_regular_file() const { return !target_.empty(); }

  void begin(int rows, int columns, std::int64_t entries, bool is_complex);
  /// With the fewest digits that read back exactly.
  void add(const Entry& entry);
  void finish();

 private:
  void open();
  void write(std::string_view text);
  void check(bool succeeded) const;
  void discard();

  std::string path_;
  std::string target_;  ///< The path with its links followed.
  int descriptor_ = -1;
  gzFile file_ = nullptr;
  bool is_complex_ = false;
};

}  // namespace sheaf::matrix_market
