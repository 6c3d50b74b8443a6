// nvcc gives a function that has no device code the address zero:
//
//   .loc 1 7 50
//   mov.u64 %rd1, 0;
//   st.param.b32 [param0], %r1;
//   call (retval0), %rd1, (param0), prototype_0;
//
// The directives that number the files come last.
#include "driver/ptx.hpp"

#include <map>
#include <stdexcept>

namespace sheaf::driver {

Findings examine(std::string_view ptx) {
  Findings numbered;
  std::map<std::string, std::string> files;
  Place place;
  std::string null_register;
  for (const std::string& line : split(ptx, "\n")) {
    const Words words = split(line, " \t,;()");
    if (words.empty()) continue;
    if (words[0] == ".file") {
      files[words.at(1)] = split(line, "\"").at(1);
    } else if (words[0] == ".loc") {
      place = {words.at(1), words.at(2)};
    } else if (words[0].starts_with("activemask") || words[0].starts_with("st.volatile")) {
      numbered.uses_of_lock_step.insert(place);
    } else if (words[0] == "mov.u64" || words[0] == "mov.b64") {
      null_register = words.back() == "0" ? words[1] : "";
    } else if (words[0].starts_with("$L__BB") || words[0] == "ret") {
      null_register.clear();  // Another path may give it another value.
    } else if ((words[0].starts_with("call") || words.size() == 1) && has(words, null_register)) {
      numbered.host_calls.insert(place);  // Some versions put each of a call's operands on a line of its own.
    }
  }
  const auto named = [&](const std::set<Place>& places) {
    std::set<Place> found;
    for (const auto& [file, line] : places) found.insert({files[file], line});
    return found;
  };
  return {named(numbered.host_calls), named(numbered.uses_of_lock_step)};
}

std::string for_pascal(std::string ptx) {
  constexpr std::string_view directive = "\n.target sm_";
  const std::size_t at = ptx.find(directive);
  if (at == std::string::npos) throw std::runtime_error("nvcc has left no PTX");
  return ptx.replace(at + directive.size(), 2, "60");
}

}  // namespace sheaf::driver
