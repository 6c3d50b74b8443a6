// Rewrites any bytes as a preprocessed source. No line may be added or lost. A form feed parts the text of the
// host's pass from the device's.
#include "rewrite/rewrite.hpp"

#include <algorithm>

#include "input.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::size_t end = input.find('\f');
  try {
    sheaf::rewrite::restricts_across_barrier(input.substr(0, end));
    const std::string text = sheaf::rewrite::merge_passes(input.substr(0, end), input.substr(end + 1));
    sheaf::fuzz::insist(std::ranges::count(sheaf::rewrite::for_cpu(text), '\n') == std::ranges::count(text, '\n'));
  } catch (const sheaf::rewrite::SyntaxError&) {
    // The one way in which it may refuse.
  }
  return 0;
}
