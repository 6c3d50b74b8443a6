// The benchmark's workloads. Sheaf runs them through its public entry points.
#pragma once

#include "contest.hpp"

namespace sheaf::bench {

/// A workload's source file defines one of these.
struct Workload {
  using Run = void (*)(Contest& contest);

  Workload(const char* name, Run run) { all().emplace(name, run); }

  static std::map<std::string, Run>& all() {
    static std::map<std::string, Run> workloads;
    return workloads;
  }
};

/// Is handed a case while its operands exist.
using Visit = std::function<void(const Case&)>;

// One case of each kind, `factor` times as large as in its own workload, and without peers.
void scaled_legendre(int factor, const Visit& visit);
void scaled_gemm(int factor, const Visit& visit);
void scaled_asum(int factor, const Visit& visit);
void scaled_stencil(int factor, const Visit& visit);
void scaled_graph(int factor, const Visit& visit);

/// The Matrix Market files that the user named.
inline std::vector<std::string> matrix_files;

}  // namespace sheaf::bench
