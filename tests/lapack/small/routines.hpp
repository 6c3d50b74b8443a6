// The routines that have kernels for batches of small matrices, as rocSOLVER spells them.
#pragma once

#include <string_view>
#include <vector>

namespace sheaf::test::small {

struct Precision {
  char letter;

  bool is_complex() const { return letter == 'c' || letter == 'z'; }
  bool is_single() const { return letter == 's' || letter == 'c'; }
  int digits() const { return is_single() ? 24 : 53; }
  double epsilon() const { return is_single() ? 0x1p-23 : 0x1p-52; }
  /// That of the largest number. The least normal one has 1 minus this.
  int top_exponent() const { return is_single() ? 127 : 1023; }
};

enum class Task { cholesky, lu, qr, solve, least_squares, invert, eigen, svd };

enum class Input {
  general,
  unpivoted,  ///< Elimination is stable on it without swaps.
  definite,
  hermitian
};

class Job;

struct Routine {
  std::string_view name;
  Task task;
  Input input;
  /// Each is the letters of its options, and ends with the triangle if it has one. The first gives all that it can.
  std::vector<std::string_view> variants;
  void (*enqueue)(const Job& job);
  bool reports_singular = false;  ///< Its info is the position of the first zero pivot.
  bool shares_kernels = false;    ///< With an earlier routine, so it is tried on fewer sizes.

  bool is_spectral() const { return task == Task::eigen || task == Task::svd; }
  bool takes_triangle() const { return input == Input::definite || input == Input::hermitian; }
  bool takes_any_shape() const {
    return task == Task::lu || task == Task::qr || task == Task::least_squares || task == Task::svd;
  }
  bool takes_any_rank() const {
    return is_spectral() || task == Task::qr || (task == Task::lu && input == Input::general);
  }
};

const std::vector<Routine>& routines();
const Routine& routine_named(std::string_view name);

}  // namespace sheaf::test::small
