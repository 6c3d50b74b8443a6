// A command line that was written for ROCm's compiler, sorted by the step of a build that each part is for.
#pragma once

#include "driver/system.hpp"

namespace sheaf::driver {

/// The name under which the driver was called.
enum class Personality {
  hipcc,  ///< It takes every C++ source for HIP, and always links the runtime.
  clang,  ///< It does so only when told to, by a file's extension or an option. CMake insists on this one.
};

/// The last step that is asked for.
enum class Stage { preprocess, check, assembly, object, link };

struct Source {
  std::string path;
  std::string language;       ///< As -x names it.
  std::size_t place_in_link;  ///< Its index in CommandLine::link.
};

struct CommandLine {
  Personality personality = Personality::hipcc;
  Stage stage = Stage::link;
  std::string output;  ///< Empty without -o.
  std::vector<Source> sources;

  Words common;        ///< For every step.
  Words preprocessor;  ///< Macros and search paths.
  Words includes;      ///< The files of -include.
  Words listing;       ///< What shapes the output of -E, such as -P, -dM and -M.
  Words dependencies;  ///< -MD, and the options that go with it.
  Words link;          ///< All inputs and the linker's options, in their order.

  Words architectures;
  bool has_inputs = false;
  bool relocatable_device_code = false;
  bool narrow_warps = false;
  bool links_runtime = false;
  bool makes_archive = false;
};

/// Expands response files, and drops the options that only steer AMD's code generator.
CommandLine parse(Personality personality, const Words& arguments);

/// The last option with this prefix, if any.
std::optional<std::string> last_with(std::string_view prefix, const Words& options);

/// The object files among a link's words.
Words objects_in(const Words& link);

/// The static libraries among a link's words: those that it names, and those that -l finds in the folders of -L.
Words archives_in(const Words& link);

/// The text of a response file that GCC and Clang read as these words.
std::string response_file(const Words& words);

}  // namespace sheaf::driver
