// What the driver reads in the assembly that nvcc makes.
#pragma once

#include "driver/system.hpp"

namespace sheaf::driver {

/// The places, as FILE:LINE, where the output of nvcc -G calls a function that has no device code.
Words host_calls(std::string_view ptx);

}  // namespace sheaf::driver
