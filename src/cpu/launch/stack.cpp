#include "cpu/launch/stack.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

#include "core/error.hpp"
#include "cpu/launch/address_sanitizer.hpp"

namespace sheaf::cpu {
namespace {

/// The largest size of a page, and of a step that -fstack-clash-protection takes without a probe.
constexpr std::size_t guard_bytes = 65536;

// The stride is an odd number of cache lines, and more than a small kernel's frames.
constexpr std::size_t colour_stride = 5 * 64;
constexpr std::size_t cache_way = 4096;

/// An odd number of pages, so that the tops of adjacent stacks fall in different sets of the TLB.
std::size_t mapping_bytes_for(std::size_t stack_bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return ((guard_bytes + stack_bytes + cache_way + page - 1) / page | 1) * page;
}

}  // namespace

Stack::Stack(std::size_t least_bytes, std::size_t colour)
    : mapping_bytes_(mapping_bytes_for(least_bytes)),
      mapping_(static_cast<char*>(
          mmap(nullptr, mapping_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0))) {
  if (mapping_ == MAP_FAILED || mprotect(bottom(), mapping_bytes_ - guard_bytes, PROT_READ | PROT_WRITE) != 0) {
    if (mapping_ != MAP_FAILED) munmap(mapping_, mapping_bytes_);
    fail(Fault::out_of_memory, "there is no room for a stack of ", least_bytes, " bytes");
  }
  top_ = mapping_ + mapping_bytes_ - colour * colour_stride % cache_way;
}

Stack::~Stack() {
  if (has_address_sanitizer()) __asan_unpoison_memory_region(bottom(), bytes());
  munmap(mapping_, mapping_bytes_);
}

char* Stack::bottom() const { return mapping_ + guard_bytes; }

bool Stack::guards(const void* address) const {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(mapping_) < guard_bytes;
}

}  // namespace sheaf::cpu
