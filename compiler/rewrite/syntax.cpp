#include "rewrite/syntax.hpp"

#include <utility>

namespace sheaf::rewrite {
namespace {

bool closes_group(const Source& source, Position at) { return source.partner(at) < at; }

/// Steps over a group of any kind.
Position next(const Source& source, Position at) {
  return source[at] == "<" ? after_angles(source, at).value_or(at + 1) : source.after(at);
}

/// A word that may be part of an operand, unlike the keywords that can stand before one.
bool is_name(const Source& source, Position at) {
  return source.is_word(at) && !is_any_of(source[at], {"if", "else", "for", "while", "do", "switch", "constexpr",
                                                       "return", "co_return", "void", "__global__"});
}

/// Whether a ( or [ after this token is a call or a subscript.
bool ends_operand(const Source& source, Position at) {
  if (source[at] != ")") return is_name(source, at) || source[at] == "]" || source[at] == ">";
  return !is_any_of(source[source.partner(at) - 1], {"if", "for", "while", "switch", "constexpr"});
}

bool is_specifier(std::string_view word) {
  return is_any_of(word,
                   {"const",     "volatile", "__restrict__", "__restrict",   "static",      "extern",    "inline",
                    "constexpr", "register", "struct",       "class",        "union",       "enum",      "typename",
                    "template",  "__host__", "__device__",   "__constant__", "__managed__", "__shared__"});
}

/// Whether this is a < that follows a name, other than a trait's value or a parameter of the same declaration.
bool may_open_angles(const Source& source, Position at) {
  if (source[at] != "<" || !source.is_word(at - 1) || is_any_of(source[at - 1], {"operator", "value"})) return false;
  for (Position earlier = at - 2; earlier < at && !is_any_of(source[earlier], {";", "{", "}"}); --earlier) {
    if (source[earlier] == source[at - 1] && is_any_of(source[earlier + 1], {",", "=", ">"}) &&
        source.is_word(earlier - 1) && !is_specifier(source[earlier - 1])) {
      return false;
    }
  }
  return true;
}

std::optional<Position> opening_angle(const Source& source, Position close) {
  int depth = 0;
  for (Position at = close; at < source.size() && source[at] != ";" && source.partner(at) <= at;
       at = source.partner(at) - 1) {
    if (source[at] == ">") ++depth;
    if (may_open_angles(source, at) && --depth == 0) return at;
  }
  return std::nullopt;
}

bool is_fundamental_type(std::string_view word) {
  return is_any_of(word, {"void", "bool", "char", "char8_t", "char16_t", "char32_t", "wchar_t", "short", "int", "long",
                          "signed", "unsigned", "float", "double", "auto", "__int128", "_Complex", "__complex__"});
}

/// For a template's parameter that starts with class or typename: whether it is a type, and not a value of one.
bool introduces_type(const Source& source, Position at) {
  return is_any_of(source[at], {"class", "typename"}) && source[at + 1] != "::" &&
         !is_any_of(source[at + 2], {"::", "<"});
}

/// The name is the first identifier after the type.
Declarator find_name(const Source& source, Range range, List list, bool has_type) {
  bool is_pack = false;
  Position at = range.first;
  while (at < range.end) {
    const std::string_view token = source[at];
    if (const Position end = after_attribute(source, at); end != at) {
      at = end;
    } else if (token == "(" && is_any_of(source[at + 1], {"*", "&"})) {
      ++at;
    } else if (is_any_of(token, {"(", ")", "[", "=", ",", ";", "operator"})) {
      break;
    } else if (is_any_of(token, {"decltype", "__decltype", "typeof", "__typeof", "__typeof__"})) {
      at = source.after(at + 1);
      has_type = has_type || source[at] != "::";
    } else if (source.is_word(at) && !is_specifier(token) && !is_fundamental_type(token)) {
      const Position after_word = source[at + 1] == "<" ? next(source, at + 1) : at + 1;
      if (source[after_word] != "::" && std::exchange(has_type, true)) return {at, true, is_pack};
      at = after_word;
    } else {
      is_pack = is_pack || token == "...";
      has_type = has_type || token == "{" || is_fundamental_type(token) ||
                 (list == List::template_parameters && introduces_type(source, at));
      at = next(source, at);
    }
  }
  return {std::min(at, range.end), false, is_pack};
}

}  // namespace

Position after_attribute(const Source& source, Position at) {
  if (source[at] == "[" && source[at + 1] == "[") return source.after(at);
  const bool has_arguments =
      source[at + 1] == "(" && is_any_of(source[at], {"__attribute__", "__attribute", "alignas", "__launch_bounds__"});
  return has_arguments ? source.after(at + 1) : at;
}

std::optional<Position> after_angles(const Source& source, Position open) {
  if (!may_open_angles(source, open)) return std::nullopt;
  int depth = 0;
  for (Position at = open; at < source.size() && source[at] != ";" && !closes_group(source, at);
       at = source.after(at)) {
    if (may_open_angles(source, at)) ++depth;
    if (source[at] == ">" && --depth == 0) return at + 1;
  }
  return std::nullopt;
}

Position find_outside_brackets(const Source& source, Range range, std::initializer_list<std::string_view> symbols) {
  Position at = range.first;
  while (at < range.end && !closes_group(source, at) && !is_any_of(source[at], symbols)) at = next(source, at);
  return std::min(at, range.end);
}

Position start_of_declaration(const Source& source, Position at) {
  for (; at > 0 && !is_any_of(source[at - 1], {";", ":"}) && source.partner(at - 1) < at; at = source.partner(at - 1)) {
    // A template's head may hold a value such as T{}, which an operator follows.
    if (source[at - 1] == "}" && (source.is_word(at) || is_any_of(source[at], {"[", "::"}))) {
      const Position open = source.partner(at - 1);
      const bool ends_class =
          is_any_of(source[open - 1], {"struct", "union"}) || is_any_of(source[open - 2], {"struct", "union"});
      if (!ends_class) break;
    }
  }
  return at;
}

Position start_of_operand(const Source& source, Position end) {
  for (Position at = end;;) {
    if (source[at - 1] == ">") at = opening_angle(source, at - 1).value_or(at);
    if (is_any_of(source[at - 1], {")", "]"})) {
      at = source.partner(at - 1);
      if (!ends_operand(source, at - 1)) return at;
    } else if (is_name(source, at - 1)) {
      at -= source[at - 2] == "template" ? 2 : 1;
      if (!is_any_of(source[at - 1], {"::", ".", "->"})) return at;
      --at;
      if (!ends_operand(source, at - 1)) return at;
    } else {
      return at;
    }
  }
}

Declarator first_declarator(const Source& source, Range range, List list) {
  return find_name(source, range, list, false);
}

std::vector<Declarator> declarators(const Source& source, Range range, List list) {
  std::vector<Declarator> found;
  for (Position at = range.first; at < range.end;) {
    const Position end = find_outside_brackets(source, {at, range.end}, {","});
    found.push_back(find_name(source, {at, end}, list, list == List::declaration && !found.empty()));
    at = end + 1;
  }
  return found;
}

std::optional<Function> function_defined_at(const Source& source, Position specifier) {
  std::optional<Position> parameters;
  bool initialises_members = false;
  for (Position at = specifier; at < source.size() && !closes_group(source, at);) {
    const std::string_view token = source[at];
    if (const Position end = after_attribute(source, at); end != at) {
      at = end;
    } else if (token == "operator" && !parameters) {
      at = find_outside_brackets(source, {source.after(at + 1), source.size()}, {"(", ";"});
    } else if (token == ";" || token == "=" || (token == "," && !initialises_members)) {
      break;
    } else if (token == "{" && !(initialises_members && (source.is_word(at - 1) || source[at - 1] == ">"))) {
      return parameters ? std::optional(Function{*parameters, at}) : std::nullopt;
    } else {
      if (token == "(" && !parameters && source[at - 1] != "decltype") parameters = at;
      initialises_members = initialises_members || token == ":";
      at = next(source, at);
    }
  }
  return std::nullopt;
}

std::optional<Position> body_of_lambda(const Source& source, Position at) {
  if (source[at] != "[" || !is_any_of(source[at - 1], {"=", "(", ",", "{", "}", ";", "return"}) ||
      source[at + 1] == "[") {
    return std::nullopt;
  }
  const Position body = find_outside_brackets(source, {at, source.size()}, {"{", ";", ",", "=", "constexpr"});
  return source[body] == "{" ? std::optional(body) : std::nullopt;
}

}  // namespace sheaf::rewrite
