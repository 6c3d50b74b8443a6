// On the CPU, Thrust's vectors take their memory from HIP, so that the libraries and checked mode know it as the
// device's.
#pragma once
#pragma GCC system_header

#ifdef SHEAF_TARGET_CPU
#include <thrust/detail/config.h>
#include <thrust/mr/fancy_pointer_resource.h>

#include <new>

#define SHEAF_THRUST_POINTERS <__THRUST_DEVICE_SYSTEM_ROOT/memory_resource.h>
#include SHEAF_THRUST_POINTERS
#undef SHEAF_THRUST_POINTERS

THRUST_NAMESPACE_BEGIN
namespace hip {

template <hipMemoryType Type>
class basic_memory_resource final : public mr::memory_resource<> {
 public:
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* block = nullptr;
    const hipError_t error = Type == hipMemoryTypeDevice    ? hipMalloc(&block, bytes)
                             : Type == hipMemoryTypeManaged ? hipMallocManaged(&block, bytes, hipMemAttachGlobal)
                                                            : hipHostMalloc(&block, bytes, hipHostMallocDefault);
    if (error != hipSuccess) throw std::bad_alloc();
    return block;
  }

  void do_deallocate(void* block, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    static_cast<void>(Type == hipMemoryTypeHost ? hipHostFree(block) : hipFree(block));
  }
};

template <hipMemoryType Type, class Pointer>
using resource_of = mr::fancy_pointer_resource<basic_memory_resource<Type>, Pointer>;

}  // namespace hip

using device_memory_resource = hip::resource_of<hipMemoryTypeDevice, __THRUST_DEVICE_SYSTEM_NAMESPACE::pointer<void>>;
using universal_memory_resource =
    hip::resource_of<hipMemoryTypeManaged, __THRUST_DEVICE_SYSTEM_NAMESPACE::universal_pointer<void>>;
using universal_host_pinned_memory_resource =
    hip::resource_of<hipMemoryTypeHost, __THRUST_DEVICE_SYSTEM_NAMESPACE::pointer<void>>;
THRUST_NAMESPACE_END
#else
#include_next <thrust/mr/device_memory_resource.h>
#endif
