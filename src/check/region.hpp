// An operand as checked mode sees it, whichever library it belongs to.
#pragma once

#include <string>

#include "core/layout.hpp"

namespace sheaf::check {

/// Who follows a pointer, and what says so if the routine alone does not.
enum class Reader { device, host, device_by_mode, host_by_mode, either };

/// `count` members of one layout. Its distances count elements.
struct Region {
  std::string name;
  const void* data;
  Index element_bytes;
  Layout layout = Layout::vector(1, 1);
  bool is_written = false;
  Reader reader = Reader::device;
  Index count = 1;
  Index stride = 0;
  Index offset = 0;             ///< Of the first member.
  bool is_listed = false;       ///< `data` is an array of the members' addresses.
  bool works_in_place = false;  ///< Two such regions may have the very same member, in the same order.
  bool is_reversed = false;     ///< A vector with a negative increment.

  std::string name_of(Index member) const {
    return count > 1 || is_listed ? name + " (member " + std::to_string(member) + ")" : name;
  }
};

}  // namespace sheaf::check
