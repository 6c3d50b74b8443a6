#include "harness/call.hpp"

#include <algorithm>
#include <stdexcept>

namespace sheaf::harness {

Call::Call(const Function& called) : function_(&called) {
  for (const Parameter& parameter : routine().parameters) {
    const Kind kind = parameter.kind;
    const bool is_type = kind == Kind::datatype || kind == Kind::compute_type;
    const bool is_one =
        kind == Kind::count || kind == Kind::step || (kind == Kind::number && routine().is_judged_by_residuals);
    words.push_back(is_type ? static_cast<Word>(Datatype::f32) : is_one ? 1 : letters_of(kind).first);
    if (!parameter.accepted.empty())
      words.back() += static_cast<Word>(letters_of(kind).letters.find(parameter.accepted[0]));
    if (parameter.name == "econ") words.back() = 0;
    scalars.emplace_back(parameter.name == "vl" || parameter.name == "abstol" ? 0 : 1);
  }
}

Call Call::named(std::string_view name) {
  const auto found = std::ranges::find_if(dense_functions(), [&](const Function& each) { return each.name == name; });
  if (found == dense_functions().end()) throw std::invalid_argument("there is no routine " + std::string(name));
  return Call(*found);
}

Call& Call::set(std::string_view name, Word word) {
  if (has(name) && function().has(routine().parameters[routine().find(name)])) words[routine().find(name)] = word;
  return *this;
}

Call& Call::set_letter(std::string_view name, char letter) {
  if (!has(name)) return *this;
  const auto [first, letters] = letters_of(routine().parameters[routine().find(name)].kind);
  return set(name, first + static_cast<Word>(letters.find(letter)));
}

Call& Call::set_scalar(std::string_view name, Value value) {
  if (has(name)) scalars[routine().find(name)] = value;
  return *this;
}

char Call::letter(std::string_view name) const {
  if (!has(name)) return '\0';
  const auto [first, letters] = letters_of(routine().parameters[routine().find(name)].kind);
  const Word index = (*this)[name] - first;
  return index >= 0 && index < std::ssize(letters) ? letters[index] : '?';
}

Value Call::scalar(std::string_view name) const {
  const int at = routine().find(name);
  const Datatype held = function().type(routine().parameters[at].type, words.data());
  Value storage;
  store(held, &storage, scalars[at]);
  return load(held, &storage);
}

bool Call::is_matrix(const Operand& operand) const {
  return operand.step >= 0 && routine().parameters[operand.step].name.starts_with("ld");
}

Index Call::least_ld(const Operand& operand) const {
  const Placement shape = layout(operand);
  const bool is_band = shape.scheme == Placement::Scheme::band;
  return larger(1, is_band ? shape.below + shape.above + 1 : shape.rows);
}

Index Call::span(const Operand& operand) const {
  const Placement shape = layout(operand);
  if (shape.rows <= 0 || shape.columns <= 0) return 0;
  const Index step = is_matrix(operand) ? larger(words[operand.step], least_ld(operand)) : shape.ld;
  const bool is_packed = shape.scheme == Placement::Scheme::packed;
  const auto size = [](Index value) { return std::fabs(static_cast<double>(value)); };
  if (size(shape.rows) + size(shape.columns) * (size(step) + (is_packed ? size(shape.columns) : 0)) > size(largest)) {
    throw std::length_error("the operands are too large");
  }
  if (is_matrix(operand)) return step * shape.columns;
  return shape.at(shape.rows - 1, shape.columns - 1) + 1;
}

Call& Call::pack(Index padding) {
  for (const Operand& operand : routine().operands) {
    if (is_matrix(operand)) words[operand.step] = least_ld(operand) + padding;
    if (operand.stride >= 0) set(routine().parameters[operand.stride].name, span(operand) + padding);
  }
  return *this;
}

double Call::flops() const {
  const double factor = catalogue::is_complex(type(routine().operands.front())) ? 4 : 1;
  return factor * routine().real_flops(words.data()) * static_cast<double>(count());
}

double Call::bytes() const {
  double total = 0;
  for (const Operand& operand : routine().operands) {
    const Placement shape = layout(operand);
    Index elements = shape.rows == 1 ? shape.columns : 0;
    for (Index j = 0; j < shape.columns && shape.rows > 1; ++j)
      elements += larger(0, shape.end_row(j) - shape.first_row(j));
    const bool is_read =
        operand.access != catalogue::Access::out && (operand.factor < 0 || scalars[operand.factor] != 0.0);
    const int passes = int{is_read} + int{operand.access != catalogue::Access::in};
    total += static_cast<double>(larger(0, elements) * passes * size_of(type(operand)));
  }
  return total * static_cast<double>(count());
}

}  // namespace sheaf::harness
