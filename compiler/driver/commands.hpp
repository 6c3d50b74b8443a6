// The programs that the driver is, each under its own name.
#pragma once

#include "driver/command_line.hpp"

namespace sheaf::driver {

void compile(Personality personality, const Words& arguments);
void hipconfig(const Words& arguments);
void rocm_agent_enumerator(const Words& arguments);

}  // namespace sheaf::driver
