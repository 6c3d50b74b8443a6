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

/// The Matrix Market files that the user named.
inline std::vector<std::string> matrix_files;

}  // namespace sheaf::bench
