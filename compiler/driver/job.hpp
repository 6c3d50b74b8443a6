// The compilation of one source, and the two targets that carry it out for HIP.
#pragma once

#include "driver/command_line.hpp"
#include "driver/installation.hpp"

namespace sheaf::driver {

/// What all the steps of one call share.
struct Build {
  const CommandLine& line;
  HostCompiler host;
  Workspace workspace{};
};

struct Job {
  std::string source;
  std::string output;  ///< "-" is the standard output.
  Stage stage;         ///< Never the link.
  Words options;       ///< The common ones, with HIP's defaults.
  Words preprocessor;  ///< With HIP's macros and headers, but not the target's.
  Words dependencies;  ///< With the file and the rule's target spelt out, since the preprocessor does not see `output`.
};

/// The host compiler's option that stops at a stage.
std::string option_for(Stage stage);

/// Each word after `option`.
Words each_after(const std::string& option, const Words& values);

/// The folder of the headers that adapt Thrust. They extend Thrust's own, so they must be found first.
Words thrust_adapters();

void compile_for_cpu(Build& build, const Job& job);
void compile_for_nvidia(Build& build, const Job& job, const Words& architectures);

/// Links the relocatable device code in a link's inputs, and returns the object that must join them.
std::string link_device_code(Build& build, const Words& link, const Words& architectures);

}  // namespace sheaf::driver
