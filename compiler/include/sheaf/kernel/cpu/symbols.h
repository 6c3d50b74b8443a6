// The calls of HIP's runtime that name a __device__ or __constant__ variable.
#pragma once

#include "../../cpu_kernels.h"

namespace sheaf {
namespace kernel {

template <class T>
void* address_of(const T& variable) {
  return (void*)__builtin_addressof(variable);  // This cast alone drops a __restrict__ too.
}

/// The rewriter puts one after each such variable.
class Variable {
 public:
  template <class T>
  explicit Variable(const T& variable) : address_(address_of(variable)) {
    sheaf_kernel_register_variable(address_, sizeof variable);
  }

  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { sheaf_kernel_unregister_variable(address_); }

 private:
  const void* address_;
};

/// A variable, or its address as a void pointer.
class Symbol {
 public:
  template <class T>
  Symbol(const T& variable) : address_(address_of(variable)), bytes_(sizeof variable) {}
  Symbol(const void* address) : address_(const_cast<void*>(address)), bytes_(0) {}

  /// Calls `use` with the variable's address and size, or fails if it is none of the device's.
  template <class Use>
  hipError_t visit(const char* routine, Use use) const {
    size_t bytes = bytes_;
    const hipError_t error = sheaf_kernel_find_variable(routine, address_, &bytes);
    return error != hipSuccess ? error : use(static_cast<char*>(address_), bytes);
  }

  /// Calls `copy` with the address of a part of the variable, unless the copy's kind puts that on the host.
  template <class Copy>
  hipError_t copy_part(const char* routine, size_t offset, size_t bytes, bool is_on_host, Copy copy) const {
    return visit(routine, [&](char* start, size_t size) -> hipError_t {
      if (offset > size || bytes > size - offset) {
        return sheaf_kernel_set_error(hipErrorInvalidValue, routine, "the copy goes beyond the end of the variable");
      }
      if (is_on_host) {
        return sheaf_kernel_set_error(hipErrorInvalidMemcpyDirection, routine, "kind puts the variable on the host");
      }
      return copy(start + offset);
    });
  }

 private:
  void* address_;
  size_t bytes_;
};

inline bool writes_host(hipMemcpyKind kind) { return kind == hipMemcpyHostToHost || kind == hipMemcpyDeviceToHost; }
inline bool reads_host(hipMemcpyKind kind) { return kind == hipMemcpyHostToHost || kind == hipMemcpyHostToDevice; }

}  // namespace kernel
}  // namespace sheaf

inline hipError_t hipGetSymbolAddress(void** address, sheaf::kernel::Symbol symbol) {
  if (address == nullptr) return sheaf_kernel_set_error(hipErrorInvalidValue, __func__, "devPtr is null");
  return symbol.visit(__func__, [=](char* start, size_t) { return *address = start, hipSuccess; });
}

inline hipError_t hipGetSymbolSize(size_t* bytes, sheaf::kernel::Symbol symbol) {
  if (bytes == nullptr) return sheaf_kernel_set_error(hipErrorInvalidValue, __func__, "size is null");
  return symbol.visit(__func__, [=](char*, size_t size) { return *bytes = size, hipSuccess; });
}

inline hipError_t hipMemcpyToSymbol(sheaf::kernel::Symbol symbol, const void* from, size_t bytes, size_t offset = 0,
                                    hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return symbol.copy_part(__func__, offset, bytes, sheaf::kernel::writes_host(kind),
                          [=](void* to) { return hipMemcpy(to, from, bytes, kind); });
}

inline hipError_t hipMemcpyFromSymbol(void* to, sheaf::kernel::Symbol symbol, size_t bytes, size_t offset = 0,
                                      hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return symbol.copy_part(__func__, offset, bytes, sheaf::kernel::reads_host(kind),
                          [=](void* from) { return hipMemcpy(to, from, bytes, kind); });
}

inline hipError_t hipMemcpyToSymbolAsync(sheaf::kernel::Symbol symbol, const void* from, size_t bytes, size_t offset,
                                         hipMemcpyKind kind, hipStream_t stream = nullptr) {
  return symbol.copy_part(__func__, offset, bytes, sheaf::kernel::writes_host(kind),
                          [=](void* to) { return hipMemcpyAsync(to, from, bytes, kind, stream); });
}

inline hipError_t hipMemcpyFromSymbolAsync(void* to, sheaf::kernel::Symbol symbol, size_t bytes, size_t offset,
                                           hipMemcpyKind kind, hipStream_t stream = nullptr) {
  return symbol.copy_part(__func__, offset, bytes, sheaf::kernel::reads_host(kind),
                          [=](void* from) { return hipMemcpyAsync(to, from, bytes, kind, stream); });
}
