#include <sheaf/sheaf.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "commands.hpp"

int main(int argc, char** argv) try {
  CLI::App app("ROCm's linear-algebra interfaces for CPUs and NVIDIA GPUs", "sheaf");
  app.set_version_flag("--version", sheaf_version());
  app.require_subcommand(1);
  int status = 0;
  app.add_subcommand("info", "Show the back end and the device that programs would use")->callback([&] {
    status = sheaf::tools::info();
  });
  CLI11_PARSE(app, argc, argv);
  return status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "sheaf: %s\n", error.what());
  return 1;
}
