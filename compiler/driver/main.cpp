#include <cstdio>

#include "driver/commands.hpp"
#include "rewrite/rewrite.hpp"

int main(int argc, char** argv) {
  using namespace sheaf::driver;
  int status = 1;
  try {
    defer_signals();
    const std::string name = Path(argv[0]).filename();
    const Words arguments(argv + 1, argv + argc);
    if (name == "hipconfig") {
      hipconfig(arguments);
    } else if (name == "rocm_agent_enumerator") {
      rocm_agent_enumerator(arguments);
    } else {
      compile(name.ends_with("clang++") ? Personality::clang : Personality::hipcc, arguments);
    }
    status = 0;
  } catch (const ToolFailure& failure) {
    status = failure.status;
  } catch (const sheaf::rewrite::SyntaxError& error) {
    std::fprintf(stderr, "%s\n", error.what());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: error: %s\n", program_invocation_short_name, error.what());
  }
  raise_deferred_signal();
  return status;
}
