// Every BLAS function of the catalogue, behind one signature.
#pragma once

#include <hipblas/hipblas.h>
#include <rocblas/rocblas.h>

#include "catalogue/catalogue.hpp"
#include "catalogue/hip_datatypes.hpp"

namespace sheaf::calls {

struct Function {
  const catalogue::Routine& routine;
  int (*call)(void* handle, const Word* words);  ///< Returns the library's status.
};

/// Those of rocBLAS come before hipBLAS's of the same family, and the 32-bit ones before their twins.
std::span<const Function> functions();

// These spell a datatype for hipBLAS's _v2 twins, and leave a value that they do not know as it is.

inline hipDataType hip_datatype(Word type) {
  for (const auto& [v2, own] : catalogue::hip_datatypes) {
    if (own == type) return v2;
  }
  return static_cast<hipDataType>(type);
}

inline hipblasComputeType_t hipblas_compute_type(Word type) {
  if (type == HIPBLAS_R_16F) return HIPBLAS_COMPUTE_16F;
  if (type == HIPBLAS_R_32F || type == HIPBLAS_C_32F) return HIPBLAS_COMPUTE_32F;
  if (type == HIPBLAS_R_64F || type == HIPBLAS_C_64F) return HIPBLAS_COMPUTE_64F;
  return type == HIPBLAS_R_32I ? HIPBLAS_COMPUTE_32I : static_cast<hipblasComputeType_t>(type);
}

}  // namespace sheaf::calls
