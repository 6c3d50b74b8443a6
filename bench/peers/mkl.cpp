// MKL's dense routines: its batched calls, an OpenMP loop of single-threaded calls, a plain loop of threaded ones, and
// for a uniform batch an OpenMP loop of a kernel generated for the shape. The names in capitals are MKL's alone.
#include <mkl_blas.h>
#include <mkl_service.h>

#include <memory>
#include <stdexcept>

#include "peers/loops.hpp"

namespace sheaf::bench {
namespace {

/// MKL sees for itself that it is inside a parallel region.
template <class Call>
Contestants loops(Index count, Calls calls, Call call) {
  Contestants entered = parallel_loops("MKL", count, calls, call);
  const auto threaded = [=] {
    for (Index i = 0; i < count; ++i) call(i);
  };
  entered.push_back({"MKL threaded", threaded});
  return entered;
}

template <class T>
void multiply(const Product& p, bool transposes_b, const T* a, const T* b, T* c) {
  const T one = 1;
  const T zero = 0;
  pick<T>(SGEMM, DGEMM)("N", transposes_b ? "T" : "N", &p.m, &p.n, &p.k, &one, a + p.a, &p.lda, b + p.b, &p.ldb, &zero,
                        c + p.c, &p.ldc);
}

template <class T>
Contestant grouped(const Ragged<T>& x) {
  const auto each = [&](auto field) {
    std::vector<std::decay_t<std::invoke_result_t<decltype(field), const Product&>>> values;
    for (const Product& p : x.groups) values.push_back(std::invoke(field, p));
    return values;
  };
  const auto all = [&](auto value) { return std::vector(x.groups.size(), value); };
  return {"MKL batch", [op_a = all('N'), op_b = all(x.transposes_b ? 'T' : 'N'), m = each(&Product::m),
                        n = each(&Product::n), k = each(&Product::k), ones = all(T{1}), zeros = all(T{0}),
                        a = each([&](const Product& p) { return x.a + p.a; }), lda = each(&Product::lda),
                        b = each([&](const Product& p) { return x.b + p.b; }), ldb = each(&Product::ldb),
                        c = each([&](const Product& p) { return x.c + p.c; }), ldc = each(&Product::ldc),
                        sizes = all(1), count = static_cast<int>(x.groups.size())]() mutable {
            pick<T>(SGEMM_BATCH, DGEMM_BATCH)(op_a.data(), op_b.data(), m.data(), n.data(), k.data(), ones.data(),
                                              a.data(), lda.data(), b.data(), ldb.data(), zeros.data(), c.data(),
                                              ldc.data(), &count, sizes.data());
          }};
}

template <class T>
Contestants ragged(const Ragged<T>& x) {
  Contestants entered = loops(std::ssize(x.groups), Calls::uneven,
                              [&x](Index i) { multiply(x.groups[i], x.transposes_b, x.a, x.b, x.c); });
  entered.push_back(grouped(x));
  return entered;
}

template <class T>
Contestant strided(const Uniform<T>& x) {
  return {"MKL batch", [x] {
            const T one = 1;
            const T zero = 0;
            const int size_a = x.m * x.k;
            const int size_b = x.k * x.n;
            const int size_c = x.m * x.n;
            pick<T>(SGEMM_BATCH_STRIDED, DGEMM_BATCH_STRIDED)("N", "N", &x.m, &x.n, &x.k, &one, x.a, &x.m, &size_a, x.b,
                                                              &x.k, &size_b, &zero, x.c, &x.m, &size_c, &x.count);
          }};
}

template <class T>
Contestants generated(const Uniform<T>& x) {
  void* made = nullptr;
  if (pick<T>(mkl_jit_create_sgemm, mkl_jit_create_dgemm)(&made, MKL_COL_MAJOR, MKL_NOTRANS, MKL_NOTRANS, x.m, x.n, x.k,
                                                          1, x.m, x.k, 0, x.m) == MKL_JIT_ERROR) {
    throw std::runtime_error("MKL cannot generate a kernel");
  }
  const std::shared_ptr<void> code(made, mkl_jit_destroy);
  const auto kernel = pick<T>(mkl_jit_get_sgemm_ptr, mkl_jit_get_dgemm_ptr)(made);
  return parallel_loops("MKL JIT", x.count, Calls::alike, [=](Index i) {
    const Product p = x.member(i);
    kernel(code.get(), const_cast<T*>(x.a + p.a), const_cast<T*>(x.b + p.b), x.c + p.c);
  });
}

template <class T>
Contestants uniform(const Uniform<T>& x) {
  Contestants entered = loops(x.count, Calls::alike, [x](Index i) { multiply(x.member(i), false, x.a, x.b, x.c); });
  entered.push_back(strided(x));
  std::ranges::move(generated(x), std::back_inserter(entered));
  return entered;
}

Contestants sums(const Sums& x) {
  return loops(x.count, Calls::alike, [x, step = 1](Index i) { x.results[i] = SASUM(&x.n, x.x + i * x.n, &step); });
}

const Peer<Ragged<float>> ragged_float("cpu", ragged);
const Peer<Ragged<double>> ragged_double("cpu", ragged);
const Peer<Uniform<float>> uniform_float("cpu", uniform);
const Peer<Uniform<double>> uniform_double("cpu", uniform);
const Peer<Sums> sums_float("cpu", sums);
const Description description("cpu", [] {
  MKLVersion version;
  mkl_get_version(&version);
  return "MKL " + std::to_string(version.MajorVersion) + "." + std::to_string(version.UpdateVersion);
});

}  // namespace
}  // namespace sheaf::bench
