// AddressSanitizer's interface. A program may have it although the library was built without, so the references are
// weak.
#pragma once

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __asan_poison_memory_region(const volatile void*, std::size_t);
[[gnu::weak, gnu::visibility("default")]] void __asan_unpoison_memory_region(const volatile void*, std::size_t);
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_start_switch_fiber(void**, const void*, std::size_t);
[[gnu::weak, gnu::visibility("default")]] void __sanitizer_finish_switch_fiber(void*, const void**, std::size_t*);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace sheaf::cpu {

inline bool has_address_sanitizer() { return __asan_poison_memory_region != nullptr; }

}  // namespace sheaf::cpu
