#include "rewrite/rewrite.hpp"

#include "rewrite/passes.hpp"
#include "rewrite/syntax.hpp"

namespace sheaf::rewrite {
namespace {

void rewrite_qualifiers(Source& source) {
  for (Position at = 0; at < source.size(); ++at) {
    if (!source[at].starts_with("__")) continue;
    if (is_any_of(source[at], {"__global__", "__host__", "__device__", "__constant__", "__managed__"})) {
      source.erase({at, at + 1});
    } else if (source[at] == "__launch_bounds__") {
      source.erase({at, after_attribute(source, at)});
    } else if (source[at] == "__noinline__" && !is_any_of(source[at - 1], {"(", ",", "::"})) {
      // It cannot be a macro, because the standard library names an attribute so.
      source.replace(at, "__attribute__((noinline))");
    }
  }
}

/// Gives threadIdx.x and its like the type unsigned int. A program's own variable of such a name is left as it is.
void rewrite_indices(Source& source) {
  for (Position at = 0; at < source.size(); ++at) {
    if (source[at + 1] == "." && is_any_of(source[at], {"threadIdx", "blockIdx", "blockDim", "gridDim"}) &&
        !is_any_of(source[at - 1], {".", "->", "::"})) {
      source.replace(at, " ::sheaf::kernel::read(" + std::string(source[at]) + ")");
    }
  }
}

}  // namespace

std::string for_cpu(std::string_view preprocessed) {
  Source source(preprocessed);
  // These two come first, so that a later step can erase what they have replaced.
  rewrite_indices(source);
  rewrite_qualifiers(source);
  rewrite_launches(source);
  rewrite_variables(source, rewrite_kernels(source));
  track_progress(source);
  return source.edited();
}

}  // namespace sheaf::rewrite
