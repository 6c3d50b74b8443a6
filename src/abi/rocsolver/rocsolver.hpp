// What the entry points of rocSOLVER forward to.
#pragma once

#include <rocsolver/rocsolver.h>

#include "abi/call/lapack_operands.hpp"
#include "abi/rocblas/rocblas.hpp"

namespace sheaf::abi {

inline std::string rocsolver_version_text() {
  return message(ROCSOLVER_VERSION_MAJOR, '.', ROCSOLVER_VERSION_MINOR, '.', ROCSOLVER_VERSION_PATCH, '.',
                 ROCSOLVER_VERSION_TWEAK);
}

}  // namespace sheaf::abi
