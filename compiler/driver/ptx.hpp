// What the driver reads and changes in the assembly that nvcc makes.
#pragma once

#include <set>

#include "driver/system.hpp"

namespace sheaf::driver {

struct Place {
  std::string file;
  std::string line;

  auto operator<=>(const Place&) const = default;
};

struct Findings {
  std::set<Place> host_calls;  ///< Of functions that have no device code.
  /// Where code asks which lanes are active, as each of HIP's warp operations does, or stores to volatile memory.
  std::set<Place> uses_of_lock_step;
};

/// `ptx` is the output of nvcc -G.
Findings examine(std::string_view ptx);

/// The same instructions, with the target sm_60.
std::string for_pascal(std::string ptx);

}  // namespace sheaf::driver
