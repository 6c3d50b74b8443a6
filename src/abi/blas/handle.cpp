#include "abi/blas/handle.hpp"

#include "abi/blas/workspace.hpp"
#include "core/environment.hpp"

namespace sheaf::abi {

BlasHandle::BlasHandle()
    : allows_atomics(number_setting("ROCBLAS_DEFAULT_ATOMICS_MODE", 1) != 0),
      numerics(number_setting("ROCBLAS_CHECK_NUMERICS", 0)),
      logs(number_setting("ROCBLAS_LAYER", 0)) {
  fix_workspace(*this, static_cast<std::size_t>(number_setting("ROCBLAS_DEVICE_MEMORY_SIZE", 0)));
}

}  // namespace sheaf::abi
