// Every way to call GEMM, behind one signature.
#pragma once

#include <hipblas/hipblas.h>

#include "support/products.hpp"

namespace sheaf::test {

enum class Form { plain, strided, device_pointers, host_pointers };

struct GemmCall {
  Form form = Form::strided;
  bool hipblas = false;
  bool device_scalars = false;
};

/// Runs products of one shape, and returns C's array.
template <class T>
std::vector<T> multiply(const Products<T>& products, GemmCall call = {}) {
  const DeviceArray<T> a(products.a);
  const DeviceArray<T> b(products.b);
  const DeviceArray<T> c(products.c);
  const DeviceArray<T> scalars{products.layout.alpha, products.layout.beta};
  const T* alpha = call.device_scalars ? scalars.get() : &products.layout.alpha;
  const T* beta = call.device_scalars ? scalars.get() + 1 : &products.layout.beta;
  const Blas handle;
  ok(rocblas_set_pointer_mode(handle, call.device_scalars ? rocblas_pointer_mode_device : rocblas_pointer_mode_host));

  // The pointer arrays list the members backwards, so that they cannot be mistaken for a stride.
  const auto count = static_cast<int>(products.members.size());
  std::vector<T*> pointers(3 * Index{count});
  for (int i = 0; i < count; ++i) {
    const auto& member = products.members[count - 1 - i];
    pointers[i] = a.get() + member.a.offset;
    pointers[count + i] = b.get() + member.b.offset;
    pointers[2 * count + i] = c.get() + member.c.offset;
  }
  const DeviceArray<T*> device_pointers(pointers);
  T* const* listed = call.form == Form::host_pointers ? pointers.data() : device_pointers.get();

  const auto& first = products.members.front();
  const auto& second = products.members[count > 1 ? 1 : 0];
  const auto run = [&]<class Op>(Op /*tag*/, auto plain, auto batched, auto strided) {
    const auto op = [](char letter) { return static_cast<Op>(111 + std::string("NTC").find(letter)); };
    const auto with = [&](auto routine, auto... rest) {
      ok(routine(handle, op(products.layout.op_a), op(products.layout.op_b), first.shape.m, first.shape.n,
                 first.shape.k, alpha, rest...));
    };
    if (call.form == Form::plain) {
      for (const auto& [shape, in_a, in_b, in_c] : products.members) {
        with(plain, a.get() + in_a.offset, in_a.ld, b.get() + in_b.offset, in_b.ld, beta, c.get() + in_c.offset,
             in_c.ld);
      }
    } else if (call.form == Form::strided) {
      with(strided, a.get() + first.a.offset, first.a.ld, second.a.offset - first.a.offset, b.get() + first.b.offset,
           first.b.ld, second.b.offset - first.b.offset, beta, c.get() + first.c.offset, first.c.ld,
           second.c.offset - first.c.offset, count);
    } else {
      with(batched, listed, first.a.ld, listed + count, first.b.ld, beta, listed + 2 * Index{count}, first.c.ld, count);
    }
  };
  if (call.hipblas) {
    run(hipblasOperation_t{}, pick<T>(hipblasSgemm, hipblasDgemm), pick<T>(hipblasSgemmBatched, hipblasDgemmBatched),
        pick<T>(hipblasSgemmStridedBatched, hipblasDgemmStridedBatched));
  } else {
    run(rocblas_operation{}, pick<T>(rocblas_sgemm, rocblas_dgemm),
        pick<T>(rocblas_sgemm_batched, rocblas_dgemm_batched),
        pick<T>(rocblas_sgemm_strided_batched, rocblas_dgemm_strided_batched));
  }
  return c.host();
}

/// Transposes, scalars and padding of every kind, aligned and not.
template <class T>
typename Products<T>::Layout random_layout(Random& random) {
  const bool aligned = random.coin();
  return {.op_a = random.among({'N', 'N', 'T', 'C'}),
          .op_b = random.among({'N', 'N', 'T', 'C'}),
          .alpha = random.among<T>({1, 1, -1, T{0.75}, T{-2.5}, T{0.125}, 3, 0}),
          .beta = random.among<T>({0, 0, 1, T{-0.5}}),
          .ld_unit = aligned ? 8 : 1,
          .ld_extra = random.integer(0, 3),
          .gap = aligned ? 8 : random.integer(0, 5)};
}

inline GemmCall random_call(Random& random) {
  return {static_cast<Form>(random.integer(0, 3)), random.coin(), random.coin()};
}

}  // namespace sheaf::test
