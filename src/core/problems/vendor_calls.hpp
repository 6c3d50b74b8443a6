// Large problems that a back end may hand to a vendor's library. Their sizes are positive, and their scalars are on the
// host. A function that declines returns false, and has done nothing.
#pragma once

#include "core/datatypes.hpp"
#include "core/device.hpp"
#include "core/layout.hpp"

namespace sheaf {

struct VendorMatrices {
  const void* data;
  Datatype type;
  Index ld;
  Index stride;
};

/// Has no data if the matrices are listed by their pointers.
template <class T>
VendorMatrices for_vendor(const Matrices<T>& matrices) {
  return {matrices.batch.first, datatype<std::remove_const_t<T>>, matrices.ld, matrices.batch.stride};
}

struct VendorGemm {
  Op op_a;
  Op op_b;
  Index m;
  Index n;
  Index k;
  Datatype scalar_type;
  const void* alpha;
  VendorMatrices a;
  VendorMatrices b;
  const void* beta;
  VendorMatrices c;
  Index count;
};

/// One syrk or herk.
struct VendorRankK {
  bool is_hermitian;
  Triangle part;
  Op op;
  Index n;
  Index k;
  const void* alpha;
  VendorMatrices a;
  const void* beta;
  VendorMatrices c;
};

struct LapackCall;

/// No triangular solve is offered. Vendors multiply by the inverse of the diagonal, which overflows for a matrix of
/// tiny elements, and the host cannot see the elements.
struct Vendor {
  bool (*gemm)(const VendorGemm&, Stream);
  bool (*rank_k)(const VendorRankK&, Stream);
  bool (*lapack)(const LapackCall&, Stream) = nullptr;
};

}  // namespace sheaf
