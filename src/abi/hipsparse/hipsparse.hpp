// What the entry points of hipSPARSE forward to.
#pragma once

#include <hipsparse/hipsparse.h>

#include "abi/call/sparse_objects.hpp"

namespace sheaf::abi {

template <>
inline constexpr auto meanings<hipDataType> =
    std::array{std::pair{HIP_R_32F, sparse::ValueType::real32}, std::pair{HIP_R_64F, sparse::ValueType::real64},
               std::pair{HIP_C_32F, sparse::ValueType::complex32}, std::pair{HIP_C_64F, sparse::ValueType::complex64}};
template <>
inline constexpr auto meanings<hipsparseIndexType_t> =
    std::array{std::pair{HIPSPARSE_INDEX_32I, false}, std::pair{HIPSPARSE_INDEX_64I, true}};
template <>
inline constexpr auto meanings<hipsparseIndexBase_t> =
    std::array{std::pair{HIPSPARSE_INDEX_BASE_ZERO, 0}, std::pair{HIPSPARSE_INDEX_BASE_ONE, 1}};
template <>
inline constexpr auto meanings<hipsparseOrder_t> = std::array{std::pair{HIPSPARSE_ORDER_COL, sparse::Order::by_columns},
                                                              std::pair{HIPSPARSE_ORDER_ROW, sparse::Order::by_rows}};
template <>
inline constexpr auto meanings<hipsparseSpMatAttribute_t> =
    std::array{std::pair{HIPSPARSE_SPMAT_FILL_MODE, Attribute::triangle},
               std::pair{HIPSPARSE_SPMAT_DIAG_TYPE, Attribute::diagonal}};
template <>
inline constexpr auto meanings<hipsparseFormat_t> = std::array{
    std::pair{HIPSPARSE_FORMAT_CSR, MatrixFormat::csr}, std::pair{HIPSPARSE_FORMAT_CSC, MatrixFormat::csc},
    std::pair{HIPSPARSE_FORMAT_COO, MatrixFormat::coo}, std::pair{HIPSPARSE_FORMAT_COO_AOS, MatrixFormat::coo_aos},
    std::pair{HIPSPARSE_FORMAT_BLOCKED_ELL, MatrixFormat::blocked_ell}};

template <>
constexpr bool is_unsupported(hipDataType /*value*/) {
  return true;
}

template <>
constexpr bool is_unsupported(hipsparseIndexType_t value) {
  return value == HIPSPARSE_INDEX_16U;
}

inline void hipsparse_version(void* handle, int* version) {
  require(handle != nullptr, Fault::not_initialized, "handle is null");
  pointee("version", version) = hipsparseVersionMajor * 100000 + hipsparseVersionMinor * 100 + hipsparseVersionPatch;
}

inline void hipsparse_revision(void* handle, char* text) {
  require(handle != nullptr, Fault::not_initialized, "handle is null");
  write_revision(text);
}

}  // namespace sheaf::abi
