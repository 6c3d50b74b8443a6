#include "cpu/launch/shared_memory.hpp"

#include <cstring>

#include "core/error.hpp"
#include "cpu/launch/address_sanitizer.hpp"

namespace sheaf::cpu {
namespace {

constexpr int poison_byte = 0xff;

}  // namespace

SharedMemory::Storage SharedMemory::allocate(std::size_t bytes) {
  void* block = nullptr;
  require(posix_memalign(&block, kernel::shared_alignment, bytes) == 0, Fault::out_of_memory, "there is no room for ",
          bytes, " bytes of shared memory");
  return Storage(static_cast<char*>(block));
}

SharedMemory::SharedMemory() : dynamic_(allocate(kernel::max_shared_bytes)) {}

void* SharedMemory::add(const kernel::Kernel* kernel, std::size_t bytes) {
  variables_.push_back({kernel, bytes, allocate(bytes)});
  return std::memset(variables_.back().storage.get(), poison_byte, bytes);
}

void SharedMemory::resize_dynamic(std::size_t bytes) {
  if (has_address_sanitizer() && bytes != dynamic_bytes_) {
    __asan_poison_memory_region(dynamic(), kernel::max_shared_bytes);
    __asan_unpoison_memory_region(dynamic(), bytes);
  }
  dynamic_bytes_ = bytes;
}

void SharedMemory::poison(const kernel::Kernel& kernel) {
  std::memset(dynamic(), poison_byte, dynamic_bytes_);
  for (const Variable& variable : variables_) {
    if (variable.kernel == nullptr || variable.kernel == &kernel) {
      std::memset(variable.storage.get(), poison_byte, variable.bytes);
    }
  }
}

}  // namespace sheaf::cpu
