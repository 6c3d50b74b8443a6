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
#include <set>

namespace sheaf::driver {

Words host_calls(std::string_view ptx) {
  std::set<std::pair<std::string, std::string>> calls;
  std::map<std::string, std::string> files;
  std::pair<std::string, std::string> place;
  std::string null_register;
  for (const std::string& line : split(ptx, "\n")) {
    const Words words = split(line, " \t,;()");
    if (words.empty()) continue;
    if (words[0] == ".file") {
      files[words.at(1)] = split(line, "\"").at(1);
    } else if (words[0] == ".loc") {
      place = {words.at(1), words.at(2)};
    } else if (words[0] == "mov.u64" || words[0] == "mov.b64") {
      null_register = words.back() == "0" ? words[1] : "";
    } else if (words[0].starts_with("$L__BB") || words[0] == "ret") {
      null_register.clear();  // Another path may give it another value.
    } else if ((words[0].starts_with("call") || words.size() == 1) && has(words, null_register)) {
      calls.insert(place);  // Some versions put each of a call's operands on a line of its own.
    }
  }
  Words places;
  for (const auto& [file, line] : calls) places.push_back(files[file] + ':' + line);
  return places;
}

}  // namespace sheaf::driver
