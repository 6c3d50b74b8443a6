// The two programs that builds ask about ROCm.
#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "driver/commands.hpp"
#include "driver/installation.hpp"

namespace sheaf::driver {
namespace {

struct Setting {
  std::string short_option;
  std::string option;
  std::string value;
};

/// For a makefile, which puts the answer into a shell's command.
std::string as_one_word(const std::string& path) {
  std::string word;
  for (const char letter : path) {
    if (std::string_view(" \t\"#$&'()*;<>?[\\]`{|}").find(letter) != std::string_view::npos) word += '\\';
    word += letter;
  }
  return word;
}

std::vector<Setting> settings() {
  return {{"-v", "--version", hip_version()},
          {"-p", "--path", prefix()},
          {"-R", "--rocmpath", prefix()},
          {"-l", "--hipclangpath", prefix() / "llvm/bin"},
          {"-P", "--platform", "amd"},
          {"-c", "--compiler", "clang"},
          {"-r", "--runtime", "rocclr"},
          {"-C", "--cpp_config", " -D__HIP_PLATFORM_AMD__= -I" + as_one_word(prefix() / "include")}};
}

}  // namespace

// As on ROCm, a single answer has no newline unless one is asked for. CMake relies on that.
void hipconfig(const Words& arguments) {
  const std::vector<Setting> all = settings();
  std::string answer;
  bool ends_line = false;
  for (const std::string& argument : arguments.empty() ? Words{"--full"} : arguments) {
    const auto setting = std::ranges::find_if(
        all, [&](const Setting& known) { return argument == known.option || argument == known.short_option; });
    if (setting != all.end()) {
      answer += setting->value;
    } else if (argument == "-n" || argument == "--newline") {
      ends_line = true;
    } else if (argument == "-f" || argument == "--full" || argument == "-h" || argument == "--help") {
      for (const auto& [letter, option, value] : all) {
        std::printf("%s, %-15s %s\n", letter.c_str(), option.c_str(), value.c_str());
      }
    } else {
      throw std::runtime_error("there is no option " + argument + "; hipconfig alone lists them");
    }
  }
  std::printf("%s%s", answer.c_str(), ends_line ? "\n" : "");
}

// It names the target that hipcc would choose, so that a build which records the answer keeps to that target.
void rocm_agent_enumerator(const Words& arguments) {
  const bool has_type = arguments.size() == 2 && arguments[0] == "-t";
  const std::string type = has_type ? arguments[1] : "ALL";
  if ((!has_type && !arguments.empty()) || (type != "ALL" && type != "CPU" && type != "GPU")) {
    throw std::runtime_error("the only option is -t, with ALL, CPU or GPU");
  }
  if (type != "GPU") std::puts("gfx000");  // ROCm's name for the host.
  if (type == "CPU") return;
  const Words gpus = choose_architectures({});
  for (const std::string& name : gpus.empty() ? Words{"cpu"} : gpus) std::puts(name.c_str());
}

}  // namespace sheaf::driver
