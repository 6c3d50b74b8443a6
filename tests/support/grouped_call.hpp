// Calls the grouped GEMM of HICBLAS.
#pragma once

#include <sheaf/hicblas.h>

#include "support/products.hpp"

namespace sheaf::test {

inline constexpr std::size_t null_stream = 0;

/// The arguments of a grouped call for a list of products.
template <class T>
struct Grouped {
  explicit Grouped(const Products<T>& products)
      : layout(products.layout), first(products.members.front()), a(products.a), b(products.b), c(products.c) {
    for (const auto& member : products.members) {
      n.push_back(member.shape.n);
      k.push_back(member.shape.k);
      ldb.push_back(member.b.ld);
      offset_a.push_back(member.a.offset);
      offset_b.push_back(member.b.offset);
      offset_c.push_back(member.c.offset);
    }
  }

  void call(int resolution = 1, std::size_t stream = null_stream) const {
    pick<T>(hipblas_sgemm_wrapper_grouped, hipblas_dgemm_wrapper_grouped)(
        resolution, 7, layout.op_a, layout.op_b, first.shape.m, n.data(), k.data(), layout.alpha, a.get(), first.a.ld,
        offset_a.data(), b.get(), ldb.data(), offset_b.data(), layout.beta, c.get(), first.c.ld, offset_c.data(),
        static_cast<int>(n.size()), &stream, nullptr);
  }

  std::vector<T> result() const {
    call();
    return c.host();
  }

  typename Products<T>::Layout layout;
  typename Products<T>::Member first;
  DeviceArray<T> a;
  DeviceArray<T> b;
  DeviceArray<T> c;
  std::vector<int> n;
  std::vector<int> k;
  std::vector<int> ldb;
  std::vector<Index> offset_a;
  std::vector<Index> offset_b;
  std::vector<Index> offset_c;
};

}  // namespace sheaf::test
