// What this copy of Sheaf has around it: its prefix, the compilers, and the device that kernels are for.
#pragma once

#include "driver/system.hpp"

namespace sheaf::driver {

/// Found from the program's own place, so that it may be moved.
const Path& prefix();

/// HIP's version, such as 6.2.41134-0.
std::string hip_version();

struct HostCompiler {
  std::string path;
  bool is_clang;
};

/// SHEAF_CXX, or else the compiler that built Sheaf, or else c++.
HostCompiler find_host_compiler();

/// CUDACXX, or else the nvcc on the PATH, or else the one that built Sheaf.
std::optional<Path> find_nvcc();

/// The NVIDIA architectures to compile for, such as sm_90. With none the target is the CPU.
/// `requested` are the values of --offload-arch, which SHEAF_OFFLOAD_ARCH overrides.
Words choose_architectures(const Words& requested);

}  // namespace sheaf::driver
