// What the entry points of hipBLAS forward to. Its handle is rocBLAS's.
#pragma once

#include "abi/call/workspace.hpp"
#include "abi/hipblas/grouped.hpp"
#include "abi/rocblas/settings.hpp"
#include "abi/rocblas/transfers.hpp"

namespace sheaf::abi {

/// A compute type stands for the complex type too.
inline Word complex_like(Word compute_type, hipDataType a_type) {
  if (compute_type == HIPBLAS_R_32F && a_type == HIP_C_32F) return HIPBLAS_C_32F;
  return compute_type == HIPBLAS_R_64F && a_type == HIP_C_64F ? Word{HIPBLAS_C_64F} : compute_type;
}

inline void check_compute_type(const Call& call, int at) {
  if (!catalogue::is_unknown(call[at])) return;
  const int value = catalogue::given_value(call[at]);
  if (value < 0 || value > HIPBLAS_COMPUTE_32I_PEDANTIC) call.refuse_enumerator(at);
  fail(Fault::not_supported, call.name(at), " is ", value, ", but the pedantic and fast types do not exist on ROCm");
}

}  // namespace sheaf::abi
