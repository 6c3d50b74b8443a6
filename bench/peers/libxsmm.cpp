// LIBXSMM generates a kernel for each shape beforehand. It enters as an OpenMP loop of those, as the same loop with
// kernels that prefetch the next member, and with its batched call.
#include <libxsmm.h>

#include "peers/loops.hpp"

namespace sheaf::bench {
namespace {

/// Null if LIBXSMM has no kernel for the shape.
template <class T>
auto generate(const Product& p, bool transposes_b, int prefetch) {
  const T one = 1;
  const T zero = 0;
  const int flags = transposes_b ? LIBXSMM_GEMM_FLAG_TRANS_B : LIBXSMM_GEMM_FLAG_NONE;
  return pick<T>(libxsmm_smmdispatch, libxsmm_dmmdispatch)(p.m, p.n, p.k, &p.lda, &p.ldb, &p.ldc, &one, &zero, &flags,
                                                           &prefetch);
}

template <class T>
Contestants ragged(const Ragged<T>& x) {
  std::vector<decltype(generate<T>({}, false, 0))> kernels;
  for (const Product& p : x.groups) {
    if (kernels.emplace_back(generate<T>(p, x.transposes_b, LIBXSMM_GEMM_PREFETCH_NONE)) == nullptr) return {};
  }
  return parallel_loops("LIBXSMM", std::ssize(kernels), Calls::uneven, [&x, kernels](Index i) {
    const Product& p = x.groups[i];
    kernels[i](x.a + p.a, x.b + p.b, x.c + p.c);
  });
}

template <class T>
Contestant batch(const Uniform<T>& x) {
  std::vector<int> a, b, c;
  for (Index i = 0; i < x.count; ++i) {
    const Product p = x.member(i);
    a.push_back(static_cast<int>(p.a)), b.push_back(static_cast<int>(p.b)), c.push_back(static_cast<int>(p.c));
  }
  return {"LIBXSMM batch", [=] {
            const T one = 1;
            const T zero = 0;
            const auto precision = pick<T>(LIBXSMM_GEMM_PRECISION_F32, LIBXSMM_GEMM_PRECISION_F64);
            // A negative count promises that no two members write the same C, which spares the locks.
            libxsmm_gemm_batch_omp(precision, precision, "N", "N", x.m, x.n, x.k, &one, x.a, &x.m, x.b, &x.k, &zero,
                                   x.c, &x.m, 0, sizeof(int), a.data(), b.data(), c.data(), -x.count);
          }};
}

template <class T>
Contestants uniform(const Uniform<T>& x) {
  Contestants entered{batch(x)};
  for (const int prefetch : {LIBXSMM_GEMM_PREFETCH_NONE, LIBXSMM_GEMM_PREFETCH_AL2BL2_VIA_C}) {
    const auto kernel = generate<T>(x.member(0), false, prefetch);
    if (kernel == nullptr) continue;
    const auto multiply = [=](Index i) {
      const Product p = x.member(i);
      const Product next = x.member(i + 1);
      kernel(x.a + p.a, x.b + p.b, x.c + p.c, x.a + next.a, x.b + next.b, x.c + next.c);
    };
    const char* name = prefetch == LIBXSMM_GEMM_PREFETCH_NONE ? "LIBXSMM" : "LIBXSMM prefetch";
    std::ranges::move(parallel_loops(name, x.count, Calls::alike, multiply), std::back_inserter(entered));
  }
  return entered;
}

const Peer<Ragged<float>> ragged_float("cpu", ragged);
const Peer<Ragged<double>> ragged_double("cpu", ragged);
const Peer<Uniform<float>> uniform_float("cpu", uniform);
const Peer<Uniform<double>> uniform_double("cpu", uniform);
const Description description("cpu", [] { return std::string("LIBXSMM " LIBXSMM_CONFIG_VERSION); });

}  // namespace
}  // namespace sheaf::bench
