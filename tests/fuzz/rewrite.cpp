// Rewrites any bytes as a preprocessed source. No line may be added or lost.
#include "rewrite/rewrite.hpp"

#include <algorithm>

#include "input.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  try {
    sheaf::fuzz::insist(std::ranges::count(sheaf::rewrite::for_cpu(text), '\n') == std::ranges::count(text, '\n'));
  } catch (const sheaf::rewrite::SyntaxError&) {
    // The one way in which it may refuse.
  }
  return 0;
}
