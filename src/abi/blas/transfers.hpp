// Setting and getting vectors and matrices. Either side may be host or device memory.
#pragma once

#include <optional>

#include "abi/arguments.hpp"

namespace sheaf::abi {

/// `lines` runs of `length` elements. Without a stream the copy is done on return.
inline void transfer(Index length, Index lines, Index element, const void* from, Index from_step, void* to,
                     Index to_step, std::optional<hipStream_t> stream) {
  const auto bytes = [&](Index elements) {
    return static_cast<std::size_t>(elements) * static_cast<std::size_t>(element);
  };
  const bool is_whole = lines == 1 || (from_step == length && to_step == length);
  const Backend& backend = runtime::backend();
  backend.memory.copy(
      is_whole ? Copy{to, from, bytes(length * lines)}
               : Copy{to, from, bytes(length), static_cast<std::size_t>(lines), bytes(to_step), bytes(from_step)},
      inner(stream.value_or(nullptr)));
  if (!stream) backend.streams.synchronize(Stream{});
}

inline void check_positive(const char* name, Index value) {
  require(value > 0, Fault::bad_size, name, " is ", value, ", but must be positive");
}

inline void transfer_vector(Index n, Index element, const void* x, Index incx, void* y, Index incy,
                            std::optional<hipStream_t> stream = {}) {
  if (n == 0) return;
  check_size("n", n);
  check_positive("elem_size", element);
  check_positive("incx", incx);
  check_positive("incy", incy);
  check_pointer("x", x);
  check_pointer("y", y);
  transfer(1, n, element, x, incx, y, incy, stream);
}

inline void transfer_matrix(Index rows, Index columns, Index element, const void* a, Index lda, void* b, Index ldb,
                            std::optional<hipStream_t> stream = {}) {
  if (rows == 0 || columns == 0) return;
  check_size("rows", rows);
  check_size("cols", columns);
  check_positive("elem_size", element);
  check_leading_dimension("lda", lda, "A", rows);
  check_leading_dimension("ldb", ldb, "B", rows);
  check_pointer("A", a);
  check_pointer("B", b);
  transfer(rows, columns, element, a, lda, b, ldb, stream);
}

}  // namespace sheaf::abi
