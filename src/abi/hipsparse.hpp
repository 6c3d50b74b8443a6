// What the entry points of hipSPARSE forward to.
#pragma once

#include "abi/handles.hpp"
#include "sparse/operations.hpp"

namespace sheaf::abi {

inline void hipsparse_version(void* handle, int* version) {
  require(handle != nullptr, Fault::not_initialized, "handle is null");
  pointee("version", version) = hipsparseVersionMajor * 100000 + hipsparseVersionMinor * 100 + hipsparseVersionPatch;
}

inline sparse::MatrixType decode(const char* name, hipsparseMatrixType_t type) {
  return decode_range<sparse::MatrixType>(name, type, HIPSPARSE_MATRIX_TYPE_GENERAL, HIPSPARSE_MATRIX_TYPE_TRIANGULAR);
}

inline sparse::Triangle decode(const char* name, hipsparseFillMode_t mode) {
  return decode_range<sparse::Triangle>(name, mode, HIPSPARSE_FILL_MODE_LOWER, HIPSPARSE_FILL_MODE_UPPER);
}

inline sparse::Diagonal decode(const char* name, hipsparseDiagType_t type) {
  return decode_range<sparse::Diagonal>(name, type, HIPSPARSE_DIAG_TYPE_NON_UNIT, HIPSPARSE_DIAG_TYPE_UNIT);
}

inline sparse::IndexBase decode(const char* name, hipsparseIndexBase_t base) {
  return decode_range<sparse::IndexBase>(name, base, HIPSPARSE_INDEX_BASE_ZERO, HIPSPARSE_INDEX_BASE_ONE);
}

inline sparse::Descriptor* descriptor(hipsparseMatDescr_t outer) { return static_cast<sparse::Descriptor*>(outer); }

inline void create_descriptor(hipsparseMatDescr_t* outer) {
  check_pointer("descrA", outer);
  *outer = new sparse::Descriptor;
}

inline void destroy_descriptor(hipsparseMatDescr_t outer) { delete descriptor(outer); }

inline void copy_descriptor(hipsparseMatDescr_t to, hipsparseMatDescr_t from) {
  pointee("dest", descriptor(to)) = pointee("src", descriptor(from));
}

template <class Property>
void set_property(hipsparseMatDescr_t outer, Property sparse::Descriptor::*property, Property value) {
  pointee("descrA", descriptor(outer)).*property = value;
}

/// The getters have no status, so a null descriptor reads as a new one.
template <class Outer, class Property>
Outer get_property(hipsparseMatDescr_t outer, Property sparse::Descriptor::*property) {
  const sparse::Descriptor source = outer != nullptr ? *descriptor(outer) : sparse::Descriptor{};
  return static_cast<Outer>(source.*property);
}

}  // namespace sheaf::abi
