// A fuzzer's input, for the parsers that take a path.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>

namespace sheaf::fuzz {

inline void insist(bool condition) {
  if (!condition) std::abort();
}

/// The file is in memory, and holds the bytes until the next call.
inline std::string file_with(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("input", 0);
  insist(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size));
  return "/proc/self/fd/" + std::to_string(file);
}

}  // namespace sheaf::fuzz
