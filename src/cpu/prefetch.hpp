// Hints to the cache. Their addresses are integers, since they may lie outside any array.
#pragma once

#include <cstdint>

#include "core/base.hpp"

namespace sheaf::cpu {

inline constexpr Index cache_line = 64;

/// How many bytes ahead of a stream to ask: what one core can read while memory answers.
inline constexpr Index prefetch_distance = 2048;

using Address = std::intptr_t;

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

/// Asks for a line to be brought into L2. It never faults.
[[gnu::always_inline]] inline void prefetch(Address address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace sheaf::cpu
