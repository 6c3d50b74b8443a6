// nvcc takes __restrict__ to mean that no other thread reaches the memory either, and keeps a value in a register
// across a barrier. AMD's compiler does not, so kernels that were written for it may exchange data through such a
// pointer.
#include <set>
#include <utility>

#include "rewrite/rewrite.hpp"
#include "rewrite/syntax.hpp"

namespace sheaf::rewrite {
namespace {

using Names = std::set<std::string_view>;

std::vector<Function> device_functions(const Source& source) {
  std::vector<Function> found;
  for (Position at = 0; at < source.size(); ++at) {
    if (source[at] != "__attribute__" || !is_any_of(source[at + 3], {"global", "device"})) continue;
    if (const std::optional<Function> function = function_defined_at(source, at)) found.push_back(*function);
  }
  return found;
}

std::optional<Position> last_barrier(const Source& source, Position body, const Names& callers) {
  for (Position at = source.partner(body); at > body; --at) {
    const std::string_view name = source[at];
    if (name.starts_with("__sync") || name.starts_with("__barrier") || name.starts_with("__threadfence")) return at;
    if (callers.contains(name) && is_any_of(source[at + 1], {"(", "<"})) return at;
  }
  return std::nullopt;
}

/// The functions that may reach a barrier or a fence. A call is matched by its name alone.
Names callers_of_barriers(const Source& source, const std::vector<Function>& functions) {
  Names callers;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const auto& [parameters, body] : functions) {
      const std::string_view name = source[parameters - 1];
      if (!source.is_word(parameters - 1) || callers.contains(name) || !last_barrier(source, body, callers)) continue;
      callers.insert(name);
      has_grown = true;
    }
  }
  return callers;
}

/// The end of the code that may run before the barrier: its outermost statement, or all of the body if that statement
/// may be a lambda or a do loop.
Position end_of_code_before(const Source& source, Position body, Position barrier) {
  Position at = body + 1;
  while (source.after(at) <= barrier) at = source.after(at);
  const Position end = source.after(find_outside_brackets(source, {at, source.partner(body)}, {";", "{"}));
  return is_any_of(source[end], {";", "while"}) ? source.partner(body) : end;
}

bool points_to_const(const Source& source, Position qualifier) {
  Position at = source[qualifier - 1] == "const" ? qualifier - 3 : qualifier - 2;
  while (source.is_word(at) && source[at] != "const") --at;
  return source[at] == "const";
}

/// The pointers and references through which a function may write, and which it declares restricted.
Names restricted_outputs(const Source& source, const Function& function) {
  Names names;
  for (Position at = function.parameters; at < source.partner(function.body); ++at) {
    if (!is_any_of(source[at], {"__restrict__", "__restrict"}) || points_to_const(source, at)) continue;
    const Position name = source[at + 1] == "const" ? at + 2 : at + 1;
    if (source.is_word(name)) names.insert(source[name]);
  }
  return names;
}

}  // namespace

bool restricts_across_barrier(std::string_view preprocessed_by_nvcc) {
  const Source source(preprocessed_by_nvcc);
  const std::vector<Function> functions = device_functions(source);
  const Names callers = callers_of_barriers(source, functions);
  return std::ranges::any_of(functions, [&](const Function& function) {
    if (source.location(function.body).is_system_header) return false;
    const std::optional<Position> barrier = last_barrier(source, function.body, callers);
    if (!barrier) return false;
    const Names outputs = restricted_outputs(source, function);
    const Position end = end_of_code_before(source, function.body, *barrier);
    for (Position at = function.body; at < end; ++at) {
      if (outputs.contains(source[at])) return true;
    }
    return false;
  });
}

}  // namespace sheaf::rewrite
