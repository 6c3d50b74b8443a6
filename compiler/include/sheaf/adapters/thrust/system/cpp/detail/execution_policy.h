// Adds thrust::hip::par on the CPU. Every algorithm's header includes this one.
#pragma once
#pragma GCC system_header

#include_next <thrust/system/cpp/detail/execution_policy.h>

#ifdef SHEAF_TARGET_CPU
#include <thrust/detail/allocator_aware_execution_policy.h>

#include <stdexcept>

THRUST_NAMESPACE_BEGIN
namespace hip {

/// Algorithms run in the calling thread, so to run on a stream is to wait for that stream first.
template <class Derived>
struct execution_policy : cpp::execution_policy<Derived> {
  Derived on(hipStream_t stream) const {
    const hipError_t error = hipStreamSynchronize(stream);
    if (error != hipSuccess) throw std::runtime_error(hipGetErrorString(error));
    return static_cast<const Derived&>(*this);
  }
};

struct par_t : execution_policy<par_t>, thrust::detail::allocator_aware_execution_policy<execution_policy> {};

constexpr par_t par{};
constexpr par_t par_nosync{};

}  // namespace hip
THRUST_NAMESPACE_END
#endif
