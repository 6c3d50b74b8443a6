#include <set>

#include "rewrite/passes.hpp"
#include "rewrite/syntax.hpp"

namespace sheaf::rewrite {
namespace {

/// The braces around a token.
class Scopes {
 public:
  /// Takes each token in turn.
  void visit(const Source& source, Position at) {
    if (source[at] == "}") open_.pop_back();
    if (source[at] != "{") return;
    Position start = at;
    while (source[start - 1] == "::" || (source.is_word(start - 1) && source[start - 1] != "namespace")) --start;
    if (source[start - 1] == "namespace") {
      open_.push_back({innermost().name + "::" + source.spelled({start, at}), innermost().is_namespace});
    } else if (source[at - 2] == "extern") {
      open_.push_back(innermost());
    } else {
      open_.push_back({std::to_string(at), false});
    }
  }

  struct Scope {
    std::string name;  ///< The same for all parts of a namespace.
    bool is_namespace;
  };

  const Scope& innermost() const { return open_.back(); }

 private:
  std::vector<Scope> open_{{"", true}};
};

/// Without its semicolon.
Range declaration_around(const Source& source, Position at) {
  return {start_of_declaration(source, at), find_outside_brackets(source, {at, source.size()}, {";"})};
}

bool has(const Source& source, Range range, std::initializer_list<std::string_view> words) {
  return find_outside_brackets(source, range, words) != range.end;
}

/// Leaves the specifiers that a typedef can have. Every shared variable is aligned to more than any type needs.
void make_typedef(Source& source, Range declaration) {
  for (Position at = declaration.first; at < declaration.end; at = source.after(at)) {
    if (is_any_of(source[at], {"extern", "static"}) || source[at].starts_with('"')) source.erase({at, at + 1});
    source.erase({at, after_attribute(source, at)});
    if (source[at] == "__shared__") source.replace(at, "typedef");
  }
}

/// `declared` holds the qualified names of the extern variables so far, which may be declared again.
void rewrite_shared(Source& source, Position qualifier, const std::vector<Range>& kernels, const std::string& scope,
                    std::set<std::string>& declared) {
  const Range declaration = declaration_around(source, qualifier);
  if (source[declaration.end] != ";") source.fail(qualifier, "expected ; after a __shared__ variable");
  if (has(source, declaration, {"="})) source.fail(qualifier, "a __shared__ variable cannot have an initial value");
  const bool is_dynamic = has(source, declaration, {"extern"});
  const auto kernel = std::ranges::find_if(kernels, [&](Range body) { return body.contains(qualifier); });
  make_typedef(source, declaration);
  for (const Declarator& declarator : declarators(source, declaration, List::declaration)) {
    if (!declarator.is_named) source.fail(qualifier, "a __shared__ variable needs a name");
    const std::string name(source[declarator.name]);
    const std::string type = "sheaf_shared_" + std::to_string(declarator.name);
    source.replace(declarator.name, type + " ");
    std::string memory = "static_shared<" + type + ">";
    if (is_dynamic) {
      if (!declared.insert((scope + "::").append(name)).second) continue;
      memory = "dynamic_shared<" + type + ">";
    } else if (kernel != kernels.end()) {
      // The number is the same in every source file that has the kernel.
      memory = "static_shared<" + type + ", sheaf_kernel, " + std::to_string(declarator.name - kernel->first) + ">";
    }
    source.insert_after(declaration.end, " __attribute__((unused)) static thread_local " + type + "& ");
    source.insert_after(declaration.end, name + " = ::sheaf::kernel::");
    source.insert_after(declaration.end, memory + "();");
  }
}

bool declares_variable(const Source& source, const Declarator& declarator) {
  const Position next = declarator.name + 1;
  return declarator.is_named &&
         (is_any_of(source[next], {";", ",", "=", "[", "{", ")"}) || after_attribute(source, next) != next);
}

/// Returns the last token that it has dealt with.
Position register_variables(Source& source, Position qualifier) {
  const Position start = start_of_declaration(source, qualifier);
  const Declarator first = first_declarator(source, {start, source.size()}, List::declaration);
  if (first.name < qualifier || !declares_variable(source, first)) return qualifier;
  const Range declaration = declaration_around(source, qualifier);
  const bool only_declares = has(source, declaration, {"extern"}) && !has(source, declaration, {"=", "{"});
  if (source[declaration.end] != ";" || only_declares ||
      has(source, {start, first.name}, {"template", "typedef", "using", "constexpr", "__shared__"})) {
    return qualifier;
  }
  for (const Declarator& declarator : declarators(source, declaration, List::declaration)) {
    if (!declares_variable(source, declarator)) continue;
    const Position end = declarator.name + 1;
    source.insert_after(declaration.end, " static const ::sheaf::kernel::Variable sheaf_variable_" +
                                             std::to_string(end) + " __attribute__((init_priority(101))) (" +
                                             source.spelled({start_of_operand(source, end), end}) + ");");
  }
  return declaration.end;
}

}  // namespace

void rewrite_variables(Source& source, const std::vector<Range>& kernels) {
  Scopes scopes;
  std::set<std::string> dynamic_names;
  Position registered = 0;
  for (Position at = 0; at < source.size(); ++at) {
    scopes.visit(source, at);
    if (source[at] == "__shared__") {
      rewrite_shared(source, at, kernels, scopes.innermost().name, dynamic_names);
    } else if (at >= registered && scopes.innermost().is_namespace &&
               is_any_of(source[at], {"__device__", "__constant__", "__managed__"})) {
      registered = register_variables(source, at) + 1;
    }
  }
}

}  // namespace sheaf::rewrite
