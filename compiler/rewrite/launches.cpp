#include "rewrite/passes.hpp"
#include "rewrite/syntax.hpp"

namespace sheaf::rewrite {
namespace {

/// The ( after the >>>.
Position find_arguments(const Source& source, Position open) {
  for (Position at = open + 2; at < source.size() && source[at] != ";" && source.partner(at) >= at;
       at = source.after(at)) {
    if (source[at] == ">" && source[at + 1] == ">" && source[at + 2] == ">" && source[at + 3] == "(") return at + 3;
  }
  source.fail(open, "expected >>> and the kernel's arguments after <<<");
}

}  // namespace

// The kernel's name moves behind the configuration, so that the arguments are converted as in any call.
void rewrite_launches(Source& source) {
  for (Position at = 0; at < source.size(); ++at) {
    if (source[at] != "<<" || source[at + 1] != "<" || source[at - 1] == "operator") continue;
    const Range kernel{start_of_operand(source, at), at};
    if (kernel.first == at) source.fail(at, "expected a kernel before <<<");
    const Position arguments = find_arguments(source, at);
    source.erase({kernel.first, at + 2});
    source.replace(at, "(::sheaf::kernel::PendingLaunch(");
    source.erase({arguments - 3, arguments});
    source.replace(arguments - 1, "), " + source.spelled(kernel));
    source.insert_after(source.partner(arguments), ")");
  }
}

}  // namespace sheaf::rewrite
