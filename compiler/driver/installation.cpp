#include "driver/installation.hpp"

#include <hip/hip_version.h>

#include <algorithm>
#include <stdexcept>

namespace sheaf::driver {
namespace {

std::optional<Path> find_tool(const char* variable, const Words& defaults) {
  if (const std::string chosen = environment(variable); !chosen.empty()) {
    if (auto found = find_program(chosen)) return found;
    throw std::runtime_error(std::string(variable) + " is \"" + chosen +
                             "\", which is not a compiler that hipcc can run");
  }
  for (const std::string& name : defaults) {
    if (auto found = find_program(name)) return found;
  }
  return std::nullopt;
}

bool has_cuda_back_end() { return exists(prefix() / "lib/libsheaf-cuda.so"); }

bool is_nvidia_name(std::string_view name) {
  return name.starts_with("sm_") && name.size() > 4 && name.find_first_not_of("0123456789af", 3) == std::string::npos;
}

/// Those of this machine's GPUs that the CUDA back end runs on.
Words native_architectures() {
  if (!has_cuda_back_end() || !find_nvcc()) return {};
  Words found;
  const auto listed = output_of({"nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"});
  for (std::string capability : split(listed.value_or(""), "\n")) {
    std::erase(capability, '.');
    if (is_nvidia_name("sm_" + capability) && std::strtol(capability.c_str(), nullptr, 10) >= 80) {
      found.push_back("sm_" + capability);
    }
  }
  return found;
}

}  // namespace

const Path& prefix() {
  static const Path path = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  return path;
}

std::string hip_version() {
  using std::to_string;
  return to_string(HIP_VERSION_MAJOR) + '.' + to_string(HIP_VERSION_MINOR) + '.' + to_string(HIP_VERSION_PATCH) + "-0";
}

HostCompiler find_host_compiler() {
  const auto path = find_tool("SHEAF_CXX", {SHEAF_BUILT_WITH_CXX, "c++", "g++", "clang++"});
  if (!path) throw std::runtime_error("there is no C++ compiler on the PATH; name one in SHEAF_CXX");
  const auto names_clang = [](const Path& file) { return file.filename().string().find("clang") != std::string::npos; };
  return {*path, names_clang(*path) || names_clang(canonical(*path))};
}

std::optional<Path> find_nvcc() { return find_tool("CUDACXX", {"nvcc", SHEAF_BUILT_WITH_NVCC}); }

Words choose_architectures(const Words& requested) {
  const Words overriding = split(environment("SHEAF_OFFLOAD_ARCH"), ",; ");
  Words gpus;
  bool names_cpu = false;
  for (const std::string& name : overriding.empty() ? requested : overriding) {
    if (is_nvidia_name(name)) {
      gpus.push_back(name);
    } else if (name == "cpu") {
      names_cpu = true;
    } else if (name != "native" && !name.starts_with("gfx")) {
      throw std::runtime_error((overriding.empty() ? "--offload-arch has \"" : "SHEAF_OFFLOAD_ARCH has \"") + name +
                               "\", which is not cpu, native, or a GPU such as sm_90 or gfx90a");
    }
  }
  if (names_cpu && !gpus.empty()) throw std::runtime_error("kernels cannot be compiled for both cpu and " + gpus[0]);
  if (!gpus.empty() && !has_cuda_back_end()) {
    throw std::runtime_error("kernels for " + gpus[0] + " need the CUDA back end, which this Sheaf was built without");
  }
  if (gpus.empty() && !names_cpu) gpus = native_architectures();
  std::ranges::sort(gpus);
  gpus.erase(std::unique(gpus.begin(), gpus.end()), gpus.end());
  return gpus;
}

}  // namespace sheaf::driver
