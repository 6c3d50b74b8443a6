// As much of C++'s grammar as can be told without knowing what names mean.
#pragma once

#include <optional>
#include <vector>

#include "rewrite/source.hpp"

namespace sheaf::rewrite {

/// The token after an attribute, an alignas or a __launch_bounds__ that starts here, or else `at`.
Position after_attribute(const Source& source, Position at);

/// The token after the template arguments or parameters that this < opens, if it opens any.
std::optional<Position> after_angles(const Source& source, Position open);

/// The first of the symbols outside all brackets, or the end of the range or of the group that it starts in.
Position find_outside_brackets(const Source& source, Range range, std::initializer_list<std::string_view> symbols);

/// The first token of the declaration that has this token among its specifiers.
Position start_of_declaration(const Source& source, Position at);

/// The first token of the name or postfix expression that ends before `end`. It is `end` if there is none.
Position start_of_operand(const Source& source, Position end);

struct Declarator {
  Position name;  ///< If it has none, the token before which one would stand.
  bool is_named;
  bool is_pack;
};

enum class List { declaration, function_parameters, template_parameters };

/// The first declarator of a declaration or a parameter.
Declarator first_declarator(const Source& source, Range range, List list);

/// One for each item between commas.
std::vector<Declarator> declarators(const Source& source, Range range, List list);

struct Function {
  Position parameters;  ///< The (, which follows the name.
  Position body;        ///< The {.
};

/// The function or lambda whose definition has this token among its specifiers, if there is one.
std::optional<Function> function_defined_at(const Source& source, Position specifier);

/// The { of the lambda that starts here, if one does.
std::optional<Position> body_of_lambda(const Source& source, Position at);

}  // namespace sheaf::rewrite
