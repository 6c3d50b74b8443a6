// The flags of rocblas-bench.
#pragma once

#include <vector>

#include "bench/request.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace sheaf::tools {

/// Those that say which call to make.
void add_routine_flags(CLI::App& app, Request& request);

/// Those that say how to time it.
void add_run_flags(CLI::App& app, Request& request);

/// The request, as changed by the flags on a line of a log.
Request parse_line(Request request, std::vector<std::string> arguments);

}  // namespace sheaf::tools
