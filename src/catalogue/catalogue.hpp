// Describes the routines, and the functions that spell them, to code that treats them all alike. It is generated from
// api/.
//
// A call is a list of words: the arguments of the routine's strided form, and then any that only the function's library
// has. Options have CBLAS's values or rocSOLVER's, and datatypes those of Datatype.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "core/datatypes.hpp"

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
  step,  ///< An increment or a leading dimension.
  stride,
  number,  ///< Any other integer.
  operation,
  triangle,
  diagonal,
  side,
  // LAPACK's options, under rocSOLVER's names.
  direct,
  storev,
  svect,
  workmode,
  evect,
  eform,
  erange,
  eorder,
  esort,
  srange,
  datatype,
  compute_type,
  algorithm,
  choice,   ///< Any other enumerator.
  scalar,   ///< Where the pointer mode says.
  value,    ///< A number that C passes by value. The word is its address.
  array,    ///< It has an Operand.
  indexed,  ///< An array of indices, or one whose extent depends on them.
  buffer,
  object,  ///< A descriptor, an info or a plan.
  output,  ///< A variable on the host.
  report,  ///< An integer on the host, which gets minus the position of a bad argument.
  address  ///< Any other pointer.
};

/// A value of a library's enumeration, and the word that it stands for.
struct Enumerator {
  int value;
  int word;
};

/// The lower half of the word for a value that its enumeration lacks. The upper half keeps the value, for the message.
inline constexpr Word unknown = 0x7fffffff;

constexpr bool is_unknown(Word word) { return (word & 0xffffffff) == unknown; }
constexpr int given_value(Word word) { return static_cast<int>(is_unknown(word) ? word >> 32 : word); }

template <std::size_t Size>
[[gnu::always_inline]] constexpr Word word_for(const Enumerator (&enumerators)[Size], int value) {
  for (const Enumerator& each : enumerators) {
    if (each.value == value) return each.word;
  }
  return Word{value} << 32 | unknown;
}

/// A word that no enumerator stands for is left as it is.
constexpr int value_for(std::span<const Enumerator> enumerators, Word word) {
  for (const Enumerator& each : enumerators) {
    if (each.word == word) return each.value;
  }
  return static_cast<int>(word);
}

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
    case Kind::direct:    return {171, "FB"};
    case Kind::storev:    return {181, "CR"};
    case Kind::svect:     return {191, "ASON"};
    case Kind::workmode:  return {201, "OI"};
    case Kind::evect:     return {211, "VIN"};
    case Kind::eform:     return {221, "123"};
    case Kind::erange:    return {231, "AVI"};
    case Kind::eorder:    return {241, "BE"};
    case Kind::esort:     return {251, "NA"};
    case Kind::srange:    return {261, "AVI"};
    default:              return {0, ""};
  }
  // clang-format on
}

/// The position of a datatype among the words, or else -1 minus an index into the function's types.
using TypeCode = int;

struct Parameter {
  Kind kind;
  std::string_view name;
  const char* spelling;         ///< The library's name for it.
  std::string_view flag;        ///< Of rocblas-bench, if it has one.
  std::string_view key;         ///< In the profile log, if it is there.
  TypeCode type;                ///< Of what it points to.
  std::string_view accepted{};  ///< The letters that the routine takes, for one of LAPACK's options.
};

enum class Access { in, out, in_out };

/// A batched routine takes a listed array by its pointers. Otherwise members lie back to back, unless the function
/// takes a stride for the array.
enum class Batching { listed, spaced, packed };

/// How one member of an array is stored, in the terms of the BLAS standard.
struct Storage {
  enum class Scheme { full, band, packed };

  Scheme scheme;
  Index rows;
  Index columns;
  Index below;  ///< The diagonals that are stored under the main one.
  Index above;
  Index ld;
};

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
  Storage (*storage)(const Word* words);
};

struct TypeFlag {
  std::string_view flag;
  TypeCode type;
};

struct Routine {
  std::string_view name;
  std::string_view domain;  ///< blas, lapack or sparse.
  std::span<const Parameter> parameters;
  std::span<const Operand> operands;
  std::span<const TypeFlag> type_flags;  ///< How rocblas-bench names the precision.
  bool uses_workspace;
  int report;                               ///< The position of the parameter of that kind, or -1.
  double (*real_flops)(const Word* words);  ///< Of one member.
  /// No reference gives its elements, since its results are not unique or it leaves parts of its outputs unwritten.
  bool is_judged_by_residuals = false;

  /// The position of a parameter, or -1.
  constexpr int find(std::string_view wanted) const {
    for (const Parameter& parameter : parameters) {
      if (parameter.name == wanted) return static_cast<int>(&parameter - parameters.data());
    }
    return -1;
  }
};

enum class Form { plain, batched, strided };

struct Function {
  const char* name;
  std::string_view library;
  const char* logged_name;      ///< That of the function that ROCm would forward to.
  std::string_view bench_name;  ///< Empty if `sheaf bench` cannot make up its operands.
  const Routine& routine;
  Form form;
  bool is_wide;
  const Datatype* types;                       ///< The element's comes first.
  std::span<const std::uint8_t> order;         ///< The position of each of C's parameters after the handle.
  std::span<const std::uint8_t> logged_order;  ///< The same for the function in the logs.

  Datatype type(TypeCode code, const Word* words) const {
    return code < 0 ? types[-1 - code] : static_cast<Datatype>(words[code]);
  }

  /// Whether C has a parameter for the word at that position.
  bool takes(int at) const { return std::find(order.begin(), order.end(), at) != order.end(); }

  /// Whether the parameter is among those of this form.
  bool has(const Parameter& parameter) const {
    if (parameter.kind == Kind::stride) return takes(static_cast<int>(&parameter - routine.parameters.data()));
    return parameter.kind != Kind::count || form != Form::plain;
  }

  bool lists(const Operand& operand) const { return form == Form::batched && operand.batching == Batching::listed; }
};

}  // namespace sheaf::catalogue
