// The __device__ and __constant__ variables of kernels for the CPU. They are ordinary variables, which become known as
// device memory when a symbol call first names them.
#include <link.h>
#include <sheaf/cpu_kernels.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>

#include "abi/hip/hip.hpp"
#include "core/fork_safe_mutex.hpp"
#include "runtime/kernel_target.hpp"

namespace sheaf::kernel {
namespace {

/// An inline variable has an entry for each source file that defines it.
struct Variables {
  ForkSafeMutex mutex;
  std::multimap<const void*, std::size_t> sizes;
};

Variables& variables() {
  static Variables& instance = *new Variables;  // Never destroyed: variables leave it from static destructors.
  return instance;
}

/// Whether the address is in the program's file or a shared library's, and so not on a stack or the heap.
bool is_static(const void* address) {
  const auto holds = [](dl_phdr_info* file, std::size_t /*size*/, void* wanted) -> int {
    return std::ranges::any_of(std::span(file->dlpi_phdr, file->dlpi_phnum), [&](const auto& segment) {
      const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(wanted) - (file->dlpi_addr + segment.p_vaddr);
      return segment.p_type == PT_LOAD && offset < segment.p_memsz;
    });
  };
  return dl_iterate_phdr(holds, const_cast<void*>(address)) != 0;
}

}  // namespace

void sheaf_kernel_register_variable(const void* address, size_t bytes) {
  const std::scoped_lock lock(variables().mutex);
  variables().sizes.emplace(address, bytes);
}

void sheaf_kernel_unregister_variable(const void* address) {
  const std::scoped_lock lock(variables().mutex);
  variables().sizes.extract(address);
}

hipError_t sheaf_kernel_find_variable(const char* routine, const void* symbol, size_t* bytes) {
  return abi::guard<hipError_t>(routine, [&] {
    const Backend& backend = runtime::backend();
    runtime::check_kernel_target("cpu", backend.name);
    const bool may_be_instance = *bytes > 0 && is_static(symbol);
    const std::scoped_lock lock(variables().mutex);
    if (const auto found = variables().sizes.find(symbol); found != variables().sizes.end()) {
      *bytes = found->second;
    } else if (!may_be_instance) {
      return sheaf_kernel_set_error(hipErrorInvalidSymbol, routine,
                                    "the symbol is not a __device__ or __constant__ variable");
    }
    if (*bytes > 0 && backend.memory.locate(symbol).kind == MemoryKind::unregistered) {
      backend.memory.pin(const_cast<void*>(symbol), *bytes);
    }
    return hipSuccess;
  });
}

}  // namespace sheaf::kernel
