// What the entry points of hipSPARSE forward to.
#pragma once

#include <cstring>

#include "abi/handles.hpp"
#include "abi/hipsparse_descriptors.hpp"
#include "sparse/audit.hpp"
#include "sparse/counts.hpp"

namespace sheaf::abi {

inline void hipsparse_version(void* handle, int* version) {
  require(handle != nullptr, Fault::not_initialized, "handle is null");
  pointee("version", version) = hipsparseVersionMajor * 100000 + hipsparseVersionMinor * 100 + hipsparseVersionPatch;
}

inline void hipsparse_revision(void* handle, char* text) {
  require(handle != nullptr, Fault::not_initialized, "handle is null");
  check_pointer("rev", text);
  std::strcpy(text, "Sheaf " SHEAF_VERSION);
}

/// The condition on which an argument is needed: that no size is zero, no pointer null and no option off.
bool all(const auto&... parts) { return (static_cast<bool>(parts) && ...); }

void check_hint(const char* name, auto hint, int last) { decode_range<int>(name, static_cast<int>(hint), 0, last); }

/// Most routines get their own workspace, and ignore the caller's. A size of zero would make the caller's buffer null,
/// which in some calls means another query.
template <class Size>
void report_token_size(Size* bytes) {
  *bytes = Memory::alignment;
}

struct Offer {
  std::size_t* bytes;
  const void* buffer;
};

/// Whether the call only asks for the sizes of its buffers, which it then reports.
inline bool is_query(std::initializer_list<Offer> offers) {
  const auto missing = std::ranges::count(offers, nullptr, &Offer::buffer);
  require(missing == 0 || missing == std::ssize(offers), Fault::null_pointer, "only some of the buffers are null");
  for (const Offer& offer : offers) report_token_size(offer.bytes);
  return missing > 0;
}

inline hipsparseStatus_t pivot_status(bool found) {
  return found ? HIPSPARSE_STATUS_ZERO_PIVOT : HIPSPARSE_STATUS_SUCCESS;
}

template <class Object>
Object& object(const void* outer) {
  return *static_cast<Object*>(const_cast<void*>(outer));
}

template <class Object, class Outer>
void create(const char* name, Outer* outer) {
  check_pointer(name, outer);
  *outer = reinterpret_cast<Outer>(new Object);
}

template <class Object>
void destroy(void* outer) {
  delete static_cast<Object*>(outer);
}

/// The descriptors of SpSV and SpSM, whose analysis is kept with the matrix.
struct Stateless {};

/// A null descriptor reads as a new one. Only a getter, which has no status, or an absent term gets here with one.
inline sparse::Descriptor descriptor(hipsparseMatDescr_t outer) {
  return outer != nullptr ? object<sparse::Descriptor>(outer) : sparse::Descriptor{};
}

inline void copy_descriptor(hipsparseMatDescr_t to, hipsparseMatDescr_t from) {
  check_pointer("dest", to);
  check_pointer("src", from);
  object<sparse::Descriptor>(to) = descriptor(from);
}

template <class Property>
void set_property(hipsparseMatDescr_t outer, Property sparse::Descriptor::*property, Property value) {
  check_pointer("descrA", outer);
  object<sparse::Descriptor>(outer).*property = value;
}

template <class Outer, class Property>
Outer get_property(hipsparseMatDescr_t outer, Property sparse::Descriptor::*property) {
  return static_cast<Outer>(descriptor(outer).*property);
}

inline sparse::Values values(const float* data) { return values(data, sparse::ValueType::real32); }
inline sparse::Values values(const double* data) { return values(data, sparse::ValueType::real64); }
inline sparse::Values values(const hipComplex* data) { return values(data, sparse::ValueType::complex32); }
inline sparse::Values values(const hipDoubleComplex* data) { return values(data, sparse::ValueType::complex64); }

inline double real_part(double value) { return value; }
inline double real_part(hipComplex value) { return value.x; }
inline double real_part(hipDoubleComplex value) { return value.x; }

/// The CSR matrix that is `rows` by `columns` after `op`.
sparse::SparseMatrix csr(Op op, Index rows, Index columns, Index entries, const sparse::Descriptor& properties,
                         sparse::Values values, const int* row_starts, const int* column_indices);

/// The column-major matrix that is `rows` by `columns` after `op`.
sparse::DenseMatrix dense(const char* name, const char* ld_name, Op op, Index rows, Index columns,
                          sparse::Values values, Index ld);

}  // namespace sheaf::abi
