// Describes the BLAS routines to code that treats them all alike. The descriptions are generated from the table.
//
// A call is a list of words: the arguments of the family's strided form after the handle, with rocBLAS's values.
#pragma once

#include <span>
#include <string_view>

#include "core/datatypes.hpp"
#include "core/layout.hpp"

namespace sheaf {

using Word = std::int64_t;

template <class T>
T* pointer_in(Word word) {
  return reinterpret_cast<T*>(word);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace sheaf

namespace sheaf::catalogue {

enum class Kind {
  size,
  count,
  operation,
  triangle,
  diagonal,
  side,
  datatype,
  compute_type,
  algorithm,
  number,
  scalar,
  array,
  step,
  stride,
  address,
  report
};

/// The letters of an option's values, the first of which is `first`.
struct Letters {
  Word first;
  std::string_view letters;
};

constexpr Letters letters_of(Kind kind) {
  // clang-format off
  switch (kind) {
    case Kind::operation: return {111, "NTC"};
    case Kind::triangle:  return {121, "ULF"};
    case Kind::diagonal:  return {131, "NU"};
    case Kind::side:      return {141, "LRB"};
    default:              return {0, ""};
  }
  // clang-format on
}

/// The position of a datatype among the words, or else -1 minus an index into the routine's types.
using TypeCode = int;

struct Parameter {
  Kind kind;
  std::string_view name;
  std::string_view flag;  ///< Of rocblas-bench, if it has one.
  std::string_view key;   ///< In the profile log, if it is there.
  TypeCode type;          ///< Of a scalar.
};

enum class Access { in, out, in_out };

/// A batched routine takes a listed array by its pointers. Otherwise members lie back to back, unless the routine is
/// strided and the array is not packed.
enum class Batching { listed, spaced, packed };

/// An array. The integers are positions among the words, or -1.
struct Operand {
  std::string_view name;
  int data;
  int step;
  int stride;
  int factor;  ///< A scalar whose being zero leaves the array unread.
  TypeCode type;
  int may_be;  ///< The operand, by its index, that a call in place passes for this one.
  Access access;
  Batching batching;
  bool follows_pointer_mode;
  bool works_in_place;  ///< It may be the same array as another operand that does.
  Layout (*layout)(const Word* words);
};

struct TypeFlag {
  std::string_view flag;
  TypeCode type;
};

struct Family {
  std::string_view name;
  std::span<const Parameter> parameters;
  std::span<const Operand> operands;
  std::span<const TypeFlag> type_flags;  ///< How rocblas-bench names the precision.
  bool uses_workspace;
  double (*real_flops)(const Word* words);  ///< Of one member.

  /// The position of a parameter, or -1.
  constexpr int find(std::string_view wanted) const {
    for (const Parameter& parameter : parameters) {
      if (parameter.name == wanted) return static_cast<int>(&parameter - parameters.data());
    }
    return -1;
  }
};

enum class Form { plain, batched, strided };
enum class Dialect { rocblas, hipblas, hipblas_v2 };

struct Routine {
  const char* name;
  const char* logged_name;  ///< That of the rocBLAS routine that ROCm would forward to.
  const char* bench_name;
  const Family& family;
  Form form;
  Dialect dialect;
  bool is_wide;
  Datatype types[6];

  Datatype type(TypeCode code, const Word* words) const {
    return code < 0 ? types[-1 - code] : static_cast<Datatype>(words[code]);
  }

  /// Whether the parameter is among those of this form.
  bool has(const Parameter& parameter) const {
    if (parameter.kind == Kind::stride) return form == Form::strided;
    return parameter.kind != Kind::count || form != Form::plain;
  }

  bool lists(const Operand& operand) const { return form == Form::batched && operand.batching == Batching::listed; }
};

}  // namespace sheaf::catalogue
