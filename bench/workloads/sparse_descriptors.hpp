// The benchmark's arrays as hipSPARSE's generic routines take them.
#pragma once

#include <hipsparse/hipsparse.h>

#include "device.hpp"

namespace sheaf::bench {

inline constexpr double one = 1;
inline constexpr double zero = 0;

inline std::shared_ptr<void> describe(int rows, const CsrArrays& matrix) {
  hipsparseSpMatDescr_t made = nullptr;
  ok(hipsparseCreateCsr(&made, rows, rows, matrix.entries, matrix.starts, matrix.columns, matrix.values,
                        HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_32I, HIPSPARSE_INDEX_BASE_ZERO, HIP_R_64F));
  return {made, hipsparseDestroySpMat};
}

inline std::shared_ptr<void> describe(int size, double* vector) {
  hipsparseDnVecDescr_t made = nullptr;
  ok(hipsparseCreateDnVec(&made, size, vector, HIP_R_64F));
  return {made, hipsparseDestroyDnVec};
}

}  // namespace sheaf::bench
