// A routine's operands on the device, in any precision and form of batch.
#pragma once

#include <optional>

#include "matrix.hpp"
#include "routines.hpp"
#include "support/device.hpp"

namespace sheaf::test::small {

enum class Form { strided, pointers, plain };

struct Settings {
  Precision precision;
  std::string_view options;
  Form form = Form::strided;
  Index padding = 0;  ///< After each column and each member. It also leaves the arrays aligned only to an element.
  Index nrhs = 1;
};

/// One member's arrays. Those that the routine lacks are empty.
struct Member {
  Matrix a;
  Matrix b;
  Matrix u;
  Matrix v;
  Matrix tau;
  Matrix values;
  Matrix pivots;
  int info = 0;
};

/// All the arrays are in one block of memory. Whatever is no input holds NaN in odd members, which shows a stray read,
/// and an ordinary number in even ones, which shows a stray update.
class Job {
 public:
  enum class Element { number, real, integer };
  /// Whether it is passed with a leading dimension, a stride, and by pointers in that form.
  enum class Passing { listed_matrix, matrix, vector, packed };

  struct Array {
    Element element;
    Passing passing;
    Index rows;
    Index columns;
    char written;  ///< The part that the routine may change: 'U', 'L', 'A' for all, or 'N'.
    Index ld;
    Index stride;
    Index start;     ///< In bytes.
    Index pointers;  ///< Where those are, in bytes.
  };

  struct Argument {
    Argument(Index value) : number(value) {}         // NOLINT(google-explicit-constructor)
    Argument(const Array& value) : array(&value) {}  // NOLINT(google-explicit-constructor)

    Index number = 0;
    const Array* array = nullptr;
  };

  /// The matrices have one shape. B is the same for each, at the scale of its A.
  Job(const Routine& called, const Settings& chosen, const std::vector<Matrix>& matrices);

  /// Replaces the operands, with the given B if that is not empty.
  void upload(const std::vector<Matrix>& matrices, const Matrix& right_side = {});
  /// Waits for the device. The test fails if anything but the routine's outputs has changed.
  void download();
  /// Calls the routine, and downloads.
  Job& run();

  /// A as it was rounded, with both triangles, and B.
  Member before(Index member) const;
  Member after(Index member) const;
  /// All of a member's results.
  std::string bits(Index member) const;
  bool is_unchanged() const { return given_ == found_; }
  Index bytes() const { return size_; }

  /// Calls the function of this precision and form. A tolerance, which must be left out, is 0.
  void call(const std::string& stem, std::initializer_list<Argument> arguments) const;

  char option(int position) const { return settings.options[position]; }
  char triangle() const { return routine.takes_triangle() ? settings.options.back() : 'A'; }
  std::string describe() const;

  /// It works on a stream of its own.
  static rocblas_handle handle();
  static hipStream_t stream();

  const Routine& routine;
  const Settings settings;
  const Index m;
  const Index n;
  const Index count;
  Array a{};
  Array b{};  ///< The right sides, or an inverse that is not in place.
  Array u{};
  Array v{};
  Array tau{};
  Array values{};
  Array pivots{};
  Array info{};
  Array scratch{};
  Array residual{};
  Array sweeps{};

 private:
  using Image = std::vector<char>;

  Array place(Element element, Passing passing, Index rows, Index columns, char written = 'A');
  std::array<const Array*, 11> arrays() const;
  Index width(const Array& array) const;
  Index offset(const Array& array, Index member, Index column = 0) const;
  void store(const Array& array, Index member, const Matrix& matrix, char part);
  Matrix load(const Image& image, const Array& array, Index member) const;
  /// Calls `visit(offset, bytes)` for each column's written part.
  void for_written(const Array& array, Index member, const std::function<void(Index, Index)>& visit) const;

  Index size_ = 0;
  std::optional<DeviceArray<char>> device_;
  Image given_;
  Image found_;
};

}  // namespace sheaf::test::small
