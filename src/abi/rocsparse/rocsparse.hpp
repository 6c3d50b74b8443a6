// What the entry points of rocSPARSE forward to.
#pragma once

#include <rocsparse/rocsparse.h>

#include "abi/call/sparse_objects.hpp"

namespace sheaf::abi {

template <>
inline constexpr auto meanings<rocsparse_datatype> =
    std::array{std::pair{rocsparse_datatype_f32_r, sparse::ValueType::real32},
               std::pair{rocsparse_datatype_f64_r, sparse::ValueType::real64},
               std::pair{rocsparse_datatype_f32_c, sparse::ValueType::complex32},
               std::pair{rocsparse_datatype_f64_c, sparse::ValueType::complex64}};
template <>
inline constexpr auto meanings<rocsparse_indextype> =
    std::array{std::pair{rocsparse_indextype_i32, false}, std::pair{rocsparse_indextype_i64, true}};
template <>
inline constexpr auto meanings<rocsparse_index_base> =
    std::array{std::pair{rocsparse_index_base_zero, 0}, std::pair{rocsparse_index_base_one, 1}};
template <>
inline constexpr auto meanings<rocsparse_direction> =
    std::array{std::pair{rocsparse_direction_row, true}, std::pair{rocsparse_direction_column, false}};
template <>
inline constexpr auto meanings<rocsparse_order> =
    std::array{std::pair{rocsparse_order_column, sparse::Order::by_columns},
               std::pair{rocsparse_order_row, sparse::Order::by_rows}};
template <>
inline constexpr auto meanings<rocsparse_spmat_attribute> = std::array{
    std::pair{rocsparse_spmat_fill_mode, Attribute::triangle},
    std::pair{rocsparse_spmat_diag_type, Attribute::diagonal}, std::pair{rocsparse_spmat_matrix_type, Attribute::type},
    std::pair{rocsparse_spmat_storage_mode, Attribute::storage}};
template <>
inline constexpr auto meanings<rocsparse_format> = std::array{
    std::pair{rocsparse_format_csr, MatrixFormat::csr}, std::pair{rocsparse_format_csc, MatrixFormat::csc},
    std::pair{rocsparse_format_coo, MatrixFormat::coo}, std::pair{rocsparse_format_coo_aos, MatrixFormat::coo_aos},
    std::pair{rocsparse_format_ell, MatrixFormat::ell}, std::pair{rocsparse_format_bell, MatrixFormat::blocked_ell},
    std::pair{rocsparse_format_bsr, MatrixFormat::bsr}};

template <>
constexpr bool is_unsupported(rocsparse_datatype value) {
  return value >= rocsparse_datatype_i8_r && value <= rocsparse_datatype_u32_r;
}

template <>
constexpr bool is_unsupported(rocsparse_indextype value) {
  return value == rocsparse_indextype_u16;
}

inline void rocsparse_version(void* handle, int* version) {
  context(handle);
  pointee("version", version) =
      ROCSPARSE_VERSION_MAJOR * 100000 + ROCSPARSE_VERSION_MINOR * 100 + ROCSPARSE_VERSION_PATCH;
}

inline void rocsparse_revision(void* handle, char* text) {
  context(handle);
  write_revision(text);
}

inline void check_sorted(const sparse::Descriptor& properties) {
  require(!properties.is_unsorted, Fault::unsorted_storage, ArgumentName{"descr"}, " declares unsorted storage");
}

/// The operation takes more kinds of matrix than rocSPARSE does.
inline void check_csrmv_matrix(const sparse::Descriptor& properties, Index m, Index n) {
  require(properties.type != sparse::MatrixType::hermitian, Fault::not_supported, ArgumentName{"descr"},
          " describes a Hermitian matrix, but must be general, symmetric or triangular");
  check_sorted(properties);
  require(properties.type == sparse::MatrixType::general || m == n, Fault::bad_size, ArgumentName{"n"}, " is ", n,
          " and m is ", m, ", but a symmetric or triangular matrix must be square");
}

inline void check_gemmi_operations(Op a, Op b) {
  require(a == Op::none && b == Op::transpose, Fault::not_supported, "trans_A must be none, and trans_B transpose");
}

inline sparse::Info& info_of(void* handle, void* info) {
  context(handle);
  check_pointer("info", info);
  return object<sparse::Info>(info);
}

inline void get_tolerance(void* handle, void* info, double* tolerance) {
  const double found = info_of(handle, info).pivots.singular_tolerance;
  pointee("tolerance", tolerance) = found;
}

inline void create_conversion(rocsparse_sparse_to_sparse_descr* descr, const void* source, const void* target,
                              rocsparse_sparse_to_sparse_alg alg) {
  check_pointer("source", source);
  check_pointer("target", target);
  decode_range<int>("alg", alg, rocsparse_sparse_to_sparse_alg_default, rocsparse_sparse_to_sparse_alg_default);
  create<Stateless>("descr", descr);
}

}  // namespace sheaf::abi
