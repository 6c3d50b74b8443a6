#include <hip/hip_runtime_api.h>
#include <sheaf/sheaf.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstring>

#include "commands.hpp"

namespace sheaf::tools {
namespace {

[[noreturn]] void fail() {
  throw std::runtime_error(std::strchr(sheaf_last_error(), ' ') + 1);  // Without the routine's name.
}

void info() {
  int devices = 0;
  const char* instruction_set = sheaf_instruction_set();
  if (instruction_set == nullptr || hipGetDeviceCount(&devices) != hipSuccess) fail();

  std::printf("version          %s\n", sheaf_version());
  std::printf("back end         %s\n", sheaf_backend());
  for (int device = 0; device < devices; ++device) {
    hipDeviceProp_t facts;
    if (hipGetDeviceProperties(&facts, device) != hipSuccess) fail();
    std::printf("device %-9d %s (%s, %d processors, %.1f GiB)\n", device, facts.name, facts.gcnArchName,
                facts.multiProcessorCount, static_cast<double>(facts.totalGlobalMem) / (1 << 30));
  }
  std::printf("instruction set  %s\n", instruction_set);
  std::printf("threads          %d\n", sheaf_threads());
  if (*sheaf_why_no_gpu() != '\0') std::printf("no GPU because   %s\n", sheaf_why_no_gpu());
}

const Command command("info", [](CLI::App& app) {
  app.description("Show the back end and the device that programs would use")->callback(info);
});

}  // namespace
}  // namespace sheaf::tools
