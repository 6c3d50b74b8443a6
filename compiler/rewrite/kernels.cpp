// template <int N> __global__ void scale(float* x) { BODY } becomes, on the same lines:
//
//   template <int N> void scale(float* sheaf_0) {
//     struct sheaf_kernel {
//       using sheaf_signature = void(InSignature<decltype(sheaf_0)>);
//       static sheaf_signature* sheaf_address() { return &scale<N>; }
//       ...
//       static void sheaf_thread(Passed<decltype(sheaf_0)> x) { BODY }
//     };
//     Launcher<sheaf_kernel>::launch(sheaf_0);
//   }
//
// So the loop over a block's threads is compiled with the body, wherever and however the kernel is launched.
#include "rewrite/passes.hpp"
#include "rewrite/syntax.hpp"

namespace sheaf::rewrite {
namespace {

void append_item(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

struct Parameters {
  std::string types;
  std::string of_thread;
  std::string arguments;
};

/// The function's own parameters get new names, which hide neither the kernel's name nor a type's.
Parameters rename_parameters(Source& source, Position open) {
  const Range list{open + 1, source.partner(open)};
  Parameters result;
  if (list.end == list.first + 1 && source[list.first] == "void") return result;
  int count = 0;
  for (const auto [at, is_named, is_pack] : declarators(source, list, List::function_parameters)) {
    const std::string name = "sheaf_" + std::to_string(count++);
    const char* expansion = is_pack ? "..." : "";
    if (is_named) {
      source.replace(at, name);
      for (Position use = at + 1; use < list.end; ++use) {
        if (source[use] == source[at] && source[use - 1] == "(") source.replace(use, name);  // As in decltype(x).
      }
    } else {
      source.insert_before(at, " " + name + " ");
    }
    const std::string type = "decltype(" + name + ")";
    append_item(result.types, "::sheaf::kernel::InSignature<" + type + ">" + expansion);
    append_item(result.arguments, name + expansion);
    append_item(result.of_thread, "__attribute__((unused)) ::sheaf::kernel::Passed<" + type + ">" + expansion + " " +
                                      std::string(is_named ? source[at] : ""));
  }
  return result;
}

/// The arguments that name the instance from inside it, as far as they can be given. Unnamed parameters get names.
std::string template_arguments(Source& source, Range list) {
  std::string arguments;
  for (const auto [at, is_named, is_pack] : declarators(source, list, List::template_parameters)) {
    const std::string name = is_named ? std::string(source[at]) : "sheaf_unnamed_" + std::to_string(at - list.first);
    if (!is_named) source.insert_before(at, " " + name + " ");
    append_item(arguments, is_pack ? name + "..." : name);
    if (is_pack) break;
  }
  return arguments.empty() ? "" : "<" + arguments + ">";
}

/// An expression for the kernel's own address. It is null, so that only hipLaunchKernel and its like fail, if a
/// comparison in the template's head hides where that ends.
std::string own_address(Source& source, Position declaration, Range name) {
  std::vector<Range> heads;
  for (Position at = declaration; source[at] == "template";) {
    const std::optional<Position> end = after_angles(source, at + 1);
    if (!end || *end > name.first) return "nullptr";
    heads.push_back({at + 2, *end - 1});
    at = *end;
  }
  std::size_t of_classes = 0;
  for (Position at = name.first; at < name.end; ++at) of_classes += source[at] == ">" && source[at + 1] == "::" ? 1 : 0;
  const bool is_template = heads.size() > of_classes && source[name.end - 1] != ">";
  return "&" + source.spelled(name) + (is_template ? template_arguments(source, heads.back()) : "");
}

std::string launch_bounds(const Source& source, Range declaration) {
  for (Position at = declaration.first; at < declaration.end; ++at) {
    if (source[at] == "__launch_bounds__") return source.spelled({at + 1, source.after(at + 1)});
  }
  return "()";
}

void rewrite_kernel(Source& source, Position qualifier, Function function) {
  const Position declaration = start_of_declaration(source, qualifier);
  const Range name{start_of_operand(source, function.parameters), function.parameters};
  if (name.first == name.end) source.fail(qualifier, "expected the name of a __global__ function");
  const std::string label = '"' + std::string(source[source.is_word(name.end - 1) ? name.end - 1 : name.first]) + '"';

  bool has_barrier = false;
  for (Position at = function.body; at < source.partner(function.body); ++at) {
    has_barrier = has_barrier || source[at] == "__syncthreads";
    if (source[at] == "__func__" || source[at] == "__FUNCTION__") source.replace(at, label);
  }

  const Parameters parameters = rename_parameters(source, function.parameters);
  std::string opening = " struct sheaf_kernel { using sheaf_signature = void(" + parameters.types + ");";
  opening += " static sheaf_signature* sheaf_address() { return " + own_address(source, declaration, name) + "; }";
  opening += " static const char* sheaf_name() { return " + label + "; }";
  opening += " static unsigned sheaf_bound() { return ::sheaf::kernel::launch_bound" +
             launch_bounds(source, {declaration, function.body}) + "; }";
  opening += has_barrier ? " enum { sheaf_has_barrier = 1 };" : " enum { sheaf_has_barrier = 0 };";
  opening += " __attribute__((always_inline)) static void sheaf_thread(" + parameters.of_thread + ") {";
  source.insert_after(function.body, opening);
  source.insert_before(source.partner(function.body),
                       "} }; ::sheaf::kernel::Launcher<sheaf_kernel>::launch(" + parameters.arguments + "); ");
}

}  // namespace

std::vector<Range> rewrite_kernels(Source& source) {
  std::vector<Range> bodies;
  for (Position at = 0; at < source.size(); ++at) {
    if (source[at] != "__global__") continue;
    if (const std::optional<Function> function = function_defined_at(source, at)) {
      rewrite_kernel(source, at, *function);
      bodies.push_back({function->body, source.after(function->body)});
      at = function->body;
    }
  }
  return bodies;
}

}  // namespace sheaf::rewrite
