// A call of a function, apart from its arrays.
#pragma once

#include <vector>

#include "harness/functions.hpp"
#include "harness/numbers.hpp"
#include "harness/placement.hpp"

namespace sheaf::harness {

using catalogue::Kind;
using catalogue::Operand;
using catalogue::Parameter;

struct Call {
  /// No machine has as many elements. Sizes, steps and strides up to this can be added without overflow.
  static constexpr Index largest = Index{1} << 56;

  /// Options take their first value, and datatypes are f32. Scalars, counts, steps and a solver's positions and limits
  /// are 1. Its tolerance and lower bound are 0, like the rest.
  explicit Call(const Function& called);

  /// Throws if there is no function of that name.
  static Call named(std::string_view name);

  const Function& function() const { return *function_; }
  const catalogue::Routine& routine() const { return function().routine; }
  bool has(std::string_view name) const { return routine().find(name) >= 0; }

  /// These do nothing if the routine has no such parameter. An option takes its letter, and a scalar its value.
  Call& set(std::string_view name, Word word);
  Call& set_letter(std::string_view name, char letter);
  Call& set_scalar(std::string_view name, Value value);

  /// Zero if the routine has no such parameter.
  Word operator[](std::string_view name) const { return has(name) ? words[routine().find(name)] : 0; }
  char letter(std::string_view name) const;
  /// Rounded to the parameter's type.
  Value scalar(std::string_view name) const;

  Index count() const { return larger(0, (*this)["batch_count"]); }
  Datatype type(const Operand& operand) const { return function().type(operand.type, words.data()); }
  Placement layout(const Operand& operand) const { return {operand.storage(words.data())}; }
  bool is_matrix(const Operand& operand) const;
  /// The least that a matrix's leading dimension may be, and at least 1.
  Index least_ld(const Operand& operand) const;
  /// The elements from the start of a member to its end. Throws if they are more than `largest`.
  Index span(const Operand& operand) const;

  /// Sets each leading dimension and stride to the least, plus the padding.
  Call& pack(Index padding = 0);

  double flops() const;
  /// Each input read once, and each output written once.
  double bytes() const;

  std::vector<Word> words;
  std::vector<Value> scalars;  ///< By position.
  bool is_in_place = true;     ///< An output that may be one of the inputs is that input.

 private:
  const Function* function_;
};

}  // namespace sheaf::harness
