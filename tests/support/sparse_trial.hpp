// Seeded trials of the sparse routines against a dense oracle.
//
// A trial's precision, base and pointer mode are run-time values, so a test is compiled once. Its numbers are small
// integers, so products and sums are exact in every precision and in any order.
#pragma once

#include <rocsparse/rocsparse.h>

#include <functional>
#include <span>

#include "support/sparse.hpp"

/// A routine's four precisions, or a routine that has none.
#define SPARSE_TYPED(name)                                                                                     \
  Routines {                                                                                                   \
    Routine(hipsparseS##name), Routine(hipsparseD##name), Routine(hipsparseC##name), Routine(hipsparseZ##name) \
  }
#define SPARSE(name) \
  Routines { Routine(hipsparse##name) }
#define SPARSE_REAL(name) \
  Routines { Routine(hipsparseS##name), Routine(hipsparseD##name) }
#define ROCSPARSE_TYPED(name)                                                                                      \
  Routines {                                                                                                       \
    Routine(rocsparse_s##name), Routine(rocsparse_d##name), Routine(rocsparse_c##name), Routine(rocsparse_z##name) \
  }
#define ROCSPARSE(name) \
  Routines { Routine(rocsparse_##name) }
#define ROCSPARSE_REAL(name) \
  Routines { Routine(rocsparse_s##name), Routine(rocsparse_d##name) }

namespace sheaf::test::sparse {

using Number = std::complex<double>;
using Numbers = std::vector<Number>;
using Integers = std::vector<Index>;
using Op = hipsparseOperation_t;

inline constexpr Op plain = HIPSPARSE_OPERATION_NON_TRANSPOSE;
inline constexpr Op transposed = HIPSPARSE_OPERATION_TRANSPOSE;
inline constexpr Op conjugated = HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
constexpr int in_rocsparse(Op op) { return rocsparse_operation_none + int{op}; }
inline constexpr Number not_a_number{nan<double>, nan<double>};

struct Dense {
  int rows;
  int columns;
  Numbers values = Numbers(static_cast<std::size_t>(rows) * columns);  ///< By columns.

  Number& operator()(Index row, Index column) { return values[row + column * rows]; }
  Number operator()(Index row, Index column) const { return values[row + column * rows]; }
  Dense after(Op op) const;
};

Dense operator*(const Dense& a, const Dense& b);
/// alpha X + beta Y, where a beta of zero leaves Y unread.
Dense combined(Number alpha, const Dense& x, Number beta, const Dense& y);
/// `tolerance` is relative to the largest expected value.
testing::AssertionResult same(const Dense& found, const Dense& expected, double tolerance = 0);

struct Entry {
  Index row;
  Index column;
  Number value;

  bool operator==(const Entry&) const = default;
};

/// A sparse matrix in no order, with duplicates.
struct Entries {
  int rows;
  int columns;
  std::vector<Entry> list = {};

  int size() const { return static_cast<int>(list.size()); }
  Dense dense() const;
  Entries after(Op op) const;
  Entries by_rows() const;
  /// By row and then by column, stably.
  Entries sorted() const;
  /// Sorted, with duplicates summed.
  Entries merged() const;
  Entries where(const std::function<bool(const Entry&)>& keep) const;
  bool operator==(const Entries&) const = default;
};

Dense operator*(const Entries& a, const Dense& b);

/// Adds a diagonal that outweighs its row and its column.
Entries dominant(Entries matrix);

enum class Element { s, d, c, z, int32, int64 };

/// Device or host memory that is guarded. With no elements, its address is null.
class Array {
 public:
  Array() = default;
  Array(Element element, const Numbers& values, bool on_device = true);
  Array(Element element, const Integers& values, bool on_device = true);
  /// Exactly so many bytes.
  static Array buffer(std::size_t bytes);
  /// Runs of `line` values that start `pitch` elements apart, in a block for large offsets.
  static Array spread(Element element, const Numbers& values, Index line, Index pitch);

  void* data() const { return size_ > 0 ? memory_.get() : nullptr; }
  Numbers numbers() const;
  Integers integers(Index base = 0) const;
  void assign(const Numbers& values) const;

 private:
  void transfer(void* host, Index count, bool to_device) const;

  Element element_ = Element::s;
  Index size_ = 0;
  Index line_ = size_;
  Index pitch_ = size_;
  std::shared_ptr<void> memory_;
};

/// A dense matrix with NaN between its columns or rows.
struct DenseOperand {
  int rows;
  int columns;
  int ld;
  bool by_rows;
  Array values;
  std::shared_ptr<void> matrix;
  std::shared_ptr<void> vector;  ///< Of its first column.

  /// Checks that the padding is untouched.
  Dense read() const;
};

/// In CSC, `major` is about columns. In COO it holds each entry's row, and `minor` may be interleaved with it.
struct SparseOperand {
  hipsparseFormat_t format;
  int rows;
  int columns;
  int entries;
  int base;
  std::array<Element, 2> widths;
  Array major;
  Array minor;
  Array values;
  std::shared_ptr<void> descr;
  std::shared_ptr<void> matrix;

  Entries read() const;
};

struct Argument {
  // NOLINTBEGIN(google-explicit-constructor)
  Argument(const void* address) : pointer(const_cast<void*>(address)) {}
  Argument(std::nullptr_t) {}
  Argument(const Array& array) : pointer(array.data()) {}
  Argument(const std::shared_ptr<void>& owned) : pointer(owned.get()) {}
  template <class T>
  requires std::is_integral_v<T> || std::is_enum_v<T> Argument(T value) : integer(static_cast<Index>(value)) {}
  Argument(double value) : real(value) {}
  // NOLINTEND(google-explicit-constructor)

  void* pointer = nullptr;
  Index integer = 0;
  double real = 0;
  bool is_checked = true;
};

/// Marks an argument for which null, or a negative number, is no error.
inline Argument any(Argument argument) {
  argument.is_checked = false;
  return argument;
}

/// A library's statuses for each kind of failure.
struct Refusals {
  int handle;
  int pointer;
  int size;
  int option;
  int type;
  int memory;
};

constexpr Refusals refusals_of(hipsparseStatus_t /*any*/) {
  constexpr int invalid = HIPSPARSE_STATUS_INVALID_VALUE;
  return {invalid, invalid, invalid, invalid, HIPSPARSE_STATUS_NOT_SUPPORTED, HIPSPARSE_STATUS_ALLOC_FAILED};
}

constexpr Refusals refusals_of(rocsparse_status /*any*/) {
  return {rocsparse_status_invalid_handle, rocsparse_status_invalid_pointer, rocsparse_status_invalid_size,
          rocsparse_status_invalid_value,  rocsparse_status_not_implemented, rocsparse_status_memory_error};
}

class Routine {
 public:
  enum class Kind { pointer, size, option, type, other };

  template <class Status, class... P>
  explicit Routine(Status (*function)(P...))
      : kinds{kind_of<P>()...},
        refusals(refusals_of(Status{})),
        function_(reinterpret_cast<void (*)()>(function)),
        call_([](void (*erased)(), const Argument* arguments) -> int {
          return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return reinterpret_cast<Status (*)(P...)>(erased)(as<P>(arguments[I])...);
          }
          (std::index_sequence_for<P...>{});
        }) {}

  int operator()(std::span<const Argument> arguments) const;
  /// Expects a refusal, with a message, for each argument in turn made null, negative or no enumerator.
  void probe(std::vector<Argument> arguments) const;

  std::vector<Kind> kinds;
  Refusals refusals;

 private:
  template <class P>
  static constexpr Kind kind_of() {
    if (std::is_same_v<P, hipDataType>) return Kind::type;
    return std::is_pointer_v<P>    ? Kind::pointer
           : std::is_integral_v<P> ? Kind::size
           : std::is_enum_v<P>     ? Kind::option
                                   : Kind::other;
  }

  template <class P>
  static P as(const Argument& argument) {
    if constexpr (std::is_pointer_v<P>) {
      return static_cast<P>(argument.pointer);
    } else if constexpr (std::is_enum_v<P>) {
      return std::bit_cast<P>(static_cast<int>(argument.integer));
    } else if constexpr (std::is_arithmetic_v<P>) {
      return std::is_integral_v<P> ? static_cast<P>(argument.integer) : static_cast<P>(argument.real);
    } else {
      return {static_cast<decltype(P::x)>(argument.real), 0};
    }
  }

  void (*function_)();
  int (*call_)(void (*)(), const Argument*);
};

using Routines = std::vector<Routine>;
using Arguments = std::vector<Argument>;

Arguments operator+(Arguments first, const Arguments& second);

/// Owns what `create` makes.
template <class Status, class Info>
std::shared_ptr<void> make(Status (*create)(Info*), Status (*destroy)(Info)) {
  EXPECT_EQ(create(nullptr), refusals_of(Status{}).pointer);
  Info info = nullptr;
  ok(create(&info));
  return {info, [destroy](void* made) { EXPECT_EQ(destroy(static_cast<Info>(made)), 0); }};
}

/// What each call of a trial goes through.
enum class Stress {
  none,
  lost_arrays,  ///< Each array in turn is gone. Checked mode must refuse the call, unless it does not touch that one.
  allocation_failure,  ///< Each allocation in turn fails.
  large_offsets,       ///< The columns of dense matrices lie further apart than 32 bits can count.
  captured,            ///< The call is captured, on the CPU while no array can be touched, and its graph does the work.
};

class Trial {
 public:
  /// Sixteen trials cover the precisions, bases and pointer modes. The first four have no empty operand, and probe
  /// every call's arguments.
  explicit Trial(int number, Stress stress = Stress::none);

  const Element precision;
  const int base;
  const bool on_device;
  const bool probes;
  const hipDataType type;
  const Sparse handle;
  Random random;

  bool is_complex() const { return precision >= Element::c; }
  /// Of a solve with a well-conditioned matrix.
  double tolerance() const { return precision == Element::s || precision == Element::c ? 2e-5 : 4e-14; }

  int size();
  Op op() { return static_cast<Op>(random.integer(0, 2)); }
  hipsparseFormat_t format() { return static_cast<hipsparseFormat_t>(random.integer(1, 4)); }
  Number number();
  /// Often zero or one.
  Number factor();
  Dense dense(int rows, int columns);
  /// What a result holds before a call with that beta.
  Dense before(Number beta, int rows, int columns);
  Entries entries(int rows, int columns, int count = -1);

  Array array(const Numbers& values) const { return {precision, values}; }
  Array ints(Integers values, int shift = 0) const;
  /// These two are where the pointer mode says.
  Array scalar(Number value) const { return {precision, Numbers{value}, on_device}; }
  Array count() const { return {Element::int32, Integers{-77}, on_device}; }
  DenseOperand operand(const Dense& matrix, bool by_rows = false);
  /// With 32-bit indices, for the routines that take arrays.
  SparseOperand csr(const Entries& matrix, int own_base = -1) const;
  /// With indices of any widths.
  SparseOperand operand(const Entries& matrix, hipsparseFormat_t format);
  /// Gives an operand poisoned arrays for so many entries, but keeps its starts.
  void make_room(SparseOperand& operand, Index entries) const;

  /// The handle goes first.
  int status(const Routines& routines, const Arguments& arguments) const;
  void call(const Routines& routines, const Arguments& arguments) const;
  /// Makes a size query whose last argument is a `Size`, and allocates.
  template <class Size = std::size_t>
  Array buffer(const Routines& routines, const Arguments& arguments) const {
    Size bytes = 0;
    call(routines, arguments + Arguments{&bytes});
    return Array::buffer(bytes);
  }

 private:
  const Routine& choose(const Routines& routines) const;
  SparseOperand operand(const Entries& matrix, hipsparseFormat_t format, int own_base,
                        std::array<Element, 2> widths) const;

  Stress stress_;
};

/// Sixteen more trials are captured. On the CPU, as many trials again have their arrays beside guard pages, and sixteen
/// go through each of the other kinds of stress.
void for_trials(int count, const std::function<void(Trial&)>& test);

/// Runs `test` with several threads even on a small machine.
void with_threads(int threads, const std::function<void()>& test);

}  // namespace sheaf::test::sparse
