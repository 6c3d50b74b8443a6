// A call of a LAPACK routine for each member of a batch, as data. The system's LAPACK or a GPU's vendor makes it.
#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "core/datatypes.hpp"
#include "core/layout.hpp"

namespace sheaf {

struct LapackArray {
  Batch<std::byte> batch;  ///< Its distances count bytes. It is null if the routine does not touch the array.
  Datatype type;
  Layout layout;
  bool has_step;  ///< The next argument is its leading dimension or increment.
  bool is_written;
  /// LAPACK could hang or stop the program over a NaN or an Inf in it. Such a member gets NaN and an info of 1 instead.
  bool must_be_finite = false;
  bool holds_pivots = false;

  template <class T>
  static LapackArray of(Batch<T> members, Layout stored, bool with_step) {
    constexpr Index bytes = sizeof(T);
    return {{reinterpret_cast<std::byte*>(members.first), members.stride * bytes,
             reinterpret_cast<std::byte* const*>(members.pointers), members.offset * bytes},
            datatype<T>,
            stored,
            with_step,
            true};
  }

  template <class T>
  static LapackArray matrix(Matrices<T> members, Index m, Index n) {
    return of(members.batch, Layout::general(m, n, members.ld), true);
  }

  template <class T>
  static LapackArray vector(Batch<T> members, Index n) {
    return of(members, Layout::vector(n, 1), false);
  }

  template <class T>
  Batch<T> members() const {
    constexpr Index bytes = sizeof(T);
    return {reinterpret_cast<T*>(batch.first), batch.stride / bytes, reinterpret_cast<T* const*>(batch.pointers),
            batch.offset / bytes};
  }

  bool is_empty() const { return !batch || layout.rows <= 0 || layout.columns <= 0; }
};

/// An array for the routine's own use.
struct LapackWork {
  Datatype type;
  Index size;
  /// The next argument is its length, for which the routine is first asked. `size` then bounds the answer.
  bool is_queried = false;
};

/// The routine's last argument. Where it is null, the routine cannot fail.
struct LapackInfo {
  int* entries = nullptr;
};

/// A letter, an integer, a real number, and so on. An empty one is left out, as is the real workspace of a real
/// routine.
using LapackArgument = std::variant<std::monostate, char, Index, double, LapackArray, LapackWork, LapackInfo>;

/// The arguments have passed LAPACK's checks, and are in its order. Arrays of pointers are in host memory.
struct LapackCall {
  std::string_view real_name;  ///< Without the letter of the precision, such as "sytrd".
  std::string_view complex_name;
  Datatype type;
  std::vector<LapackArgument> arguments;
  Index count;

  bool is_complex() const { return type == Datatype::c32 || type == Datatype::c64; }
  std::string_view name() const { return is_complex() ? complex_name : real_name; }
  /// The position of the precision in "sdcz".
  int precision() const { return 2 * int{is_complex()} + int{type == Datatype::f64 || type == Datatype::c64}; }
};

}  // namespace sheaf
