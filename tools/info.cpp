#include <hip/hip_runtime_api.h>
#include <sheaf/sheaf.h>

#include <cstdio>
#include <cstring>

#include "commands.hpp"

namespace sheaf::tools {
namespace {

int failure() {
  std::fprintf(stderr, "sheaf: %s\n", std::strchr(sheaf_last_error(), ' ') + 1);  // Without the routine's name.
  return 1;
}

}  // namespace

int info() {
  int devices = 0;
  const char* instruction_set = sheaf_instruction_set();
  if (instruction_set == nullptr || hipGetDeviceCount(&devices) != hipSuccess) return failure();

  std::printf("version          %s\n", sheaf_version());
  std::printf("back end         %s\n", sheaf_backend());
  for (int device = 0; device < devices; ++device) {
    hipDeviceProp_t facts;
    if (hipGetDeviceProperties(&facts, device) != hipSuccess) return failure();
    std::printf("device %-9d %s (%s, %d processors, %.1f GiB)\n", device, facts.name, facts.gcnArchName,
                facts.multiProcessorCount, static_cast<double>(facts.totalGlobalMem) / (1 << 30));
  }
  std::printf("instruction set  %s\n", instruction_set);
  std::printf("threads          %d\n", sheaf_threads());
  if (*sheaf_why_no_gpu() != '\0') std::printf("no GPU because   %s\n", sheaf_why_no_gpu());
  return 0;
}

}  // namespace sheaf::tools
