// What the entry points of rocBLAS and hipBLAS forward to.
#pragma once

#include <cstring>

#include "abi/blas/grouped.hpp"
#include "abi/blas/settings.hpp"
#include "abi/blas/transfers.hpp"
#include "abi/blas/workspace.hpp"
#include "catalogue/routines.hpp"
#include "catalogue/runs.hpp"

namespace sheaf::abi {

/// Pays for choosing the back end now. A failure is reported again by the first call that has a status.
inline void initialize() {
  guard<rocblas_status>("rocblas_initialize", [] { runtime::backend(); });
}

inline std::string rocblas_version_text() {
  return sentence(ROCBLAS_VERSION_MAJOR, '.', ROCBLAS_VERSION_MINOR, '.', ROCBLAS_VERSION_PATCH, '.',
                  ROCBLAS_VERSION_TWEAK);
}

inline void rocblas_version_size(std::size_t* size) { pointee("len", size) = rocblas_version_text().size() + 1; }

inline void rocblas_version(char* buffer, std::size_t size) {
  const std::string text = rocblas_version_text();
  check_pointer("buf", buffer);
  require(size > text.size(), Fault::bad_size, "len is ", size, ", but the version takes ", text.size() + 1, " bytes");
  std::memcpy(buffer, text.c_str(), text.size() + 1);
}

}  // namespace sheaf::abi
