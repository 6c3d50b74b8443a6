// Times every distinct call of a bench log, and ranks them.
#pragma once

#include <functional>
#include <vector>

#include "bench/request.hpp"

namespace sheaf::tools {

using ParseLine = std::function<Request(std::vector<std::string> arguments)>;

/// Prints the ranking of the calls whose function's name contains `filter`. A line that cannot be run is reported and
/// left out, and then the replay ends by throwing.
void replay(const std::string& path, const std::string& filter, const ParseLine& parse);

}  // namespace sheaf::tools
