#include "core/error.hpp"
#include "cuda/device/device.hpp"

namespace sheaf::cuda {
namespace {

// clang-format off
Fault fault_of(cudaError_t status) {
  switch (status) {
    case cudaErrorInvalidValue:
    case cudaErrorInvalidDevicePointer:         return Fault::bad_value;
    case cudaErrorInvalidPitchValue:            return Fault::bad_pitch;
    case cudaErrorInvalidMemcpyDirection:       return Fault::bad_direction;
    case cudaErrorNotSupported:                 return Fault::not_supported;
    case cudaErrorInitializationError:
    case cudaErrorCudartUnloading:              return Fault::not_initialized;
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver:           return Fault::no_device;
    case cudaErrorPeerAccessUnsupported:
    case cudaErrorInvalidDevice:                return Fault::bad_device;
    case cudaErrorInvalidResourceHandle:
    case cudaErrorContextIsDestroyed:           return Fault::bad_resource;
    case cudaErrorMemoryAllocation:             return Fault::out_of_memory;
    case cudaErrorHostMemoryAlreadyRegistered:  return Fault::already_registered;
    case cudaErrorHostMemoryNotRegistered:      return Fault::not_registered;
    case cudaErrorPeerAccessAlreadyEnabled:     return Fault::peer_already_enabled;
    case cudaErrorPeerAccessNotEnabled:         return Fault::peer_not_enabled;
    case cudaErrorNotReady:                     return Fault::not_ready;
    case cudaErrorIllegalState:                 return Fault::illegal_state;
    case cudaErrorStreamCaptureUnsupported:     return Fault::capture_unsupported;
    case cudaErrorStreamCaptureInvalidated:     return Fault::capture_invalidated;
    case cudaErrorStreamCaptureMerge:           return Fault::capture_merge;
    case cudaErrorStreamCaptureUnmatched:       return Fault::capture_unmatched;
    case cudaErrorStreamCaptureUnjoined:        return Fault::capture_unjoined;
    case cudaErrorStreamCaptureIsolation:       return Fault::capture_isolation;
    case cudaErrorStreamCaptureImplicit:        return Fault::capture_implicit;
    case cudaErrorStreamCaptureWrongThread:     return Fault::capture_wrong_thread;
    case cudaErrorCapturedEvent:                return Fault::captured_event;
    case cudaErrorIllegalAddress:
    case cudaErrorMisalignedAddress:            return Fault::illegal_address;
    case cudaErrorAssert:
    case cudaErrorLaunchFailure:                return Fault::launch_failure;
    default:                                    return Fault::internal;
  }
}
// clang-format on

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the next launch would report it again.
  fail(fault_of(status), "CUDA reports ", cudaGetErrorName(status), ": ", cudaGetErrorString(status));
}

}  // namespace sheaf::cuda
