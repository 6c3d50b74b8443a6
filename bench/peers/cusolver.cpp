// Every batched call of cuBLAS and cuSOLVER for a decomposition, and both of cuSOLVER's interfaces for a single one.
// Pointer arrays and workspaces are made beforehand.
#include <cublas_v2.h>
#include <cusolverDn.h>

#include <cstdio>

#include "peers/cuda.hpp"
#include "peers/solvers.hpp"

namespace sheaf::bench {
namespace {

constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
constexpr cusolverEigMode_t with_vectors = CUSOLVER_EIG_MODE_VECTOR;

template <class T>
constexpr cudaDataType datatype = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;

cublasHandle_t blas() {
  static const auto handle = own<cublasHandle_t>(cublasCreate, cublasDestroy);
  return handle.get();
}

cusolverDnHandle_t solver() {
  static const auto handle = own<cusolverDnHandle_t>(cusolverDnCreate, cusolverDnDestroy);
  return handle.get();
}

cusolverDnParams_t defaults() {
  static const auto params = own<cusolverDnParams_t>(cusolverDnCreateParams, cusolverDnDestroyParams);
  return params.get();
}

template <class T>
std::shared_ptr<T> array_of(Index size) {
  return std::static_pointer_cast<T>(cuda_memory(std::max<Index>(size, 1) * sizeof(T)));
}

template <class T>
std::shared_ptr<T*> pointers(T* first, Index stride, Index count) {
  std::vector<T*> members(count);
  for (Index i = 0; i < count; ++i) members[i] = first + i * stride;
  auto listed = array_of<T*>(count);
  cuda_ok(cudaMemcpy(listed.get(), members.data(), count * sizeof(T*), cudaMemcpyHostToDevice));
  return listed;
}

template <class Call>
Contestant contestant(const char* name, const Call& call) {
  return {name, [=] { cuda_ok(call()), await_null_stream(); }};
}

/// `call` takes a workspace and its elements, of which `query` gives the number.
template <class T, class Query, class Call>
Contestant with_workspace(const char* name, Query query, const Call& call) {
  int size = 0;
  cuda_ok(query(&size));
  return contestant(name, [=, work = array_of<T>(size)] { return call(work.get(), size); });
}

/// The 64-bit interface has the same arguments in a query and in its call, and then a workspace on either side.
template <class Query, class Call, class... Arguments>
Contestant generic(const char* name, Query query, const Call& call, int* info, Arguments... arguments) {
  std::size_t bytes = 0;
  std::size_t host_bytes = 0;
  cuda_ok(query(solver(), defaults(), arguments..., &bytes, &host_bytes));
  return contestant(name, [=, work = array_of<char>(bytes), host = std::make_shared<std::vector<char>>(host_bytes)] {
    return call(solver(), defaults(), arguments..., work.get(), bytes, host->data(), host_bytes, info);
  });
}

/// It fails on more members than this, which it does not document, so a larger batch goes in pieces.
template <class T>
Contestant batched_xsyev(const Decomposition<T>& x) {
  constexpr Index most_members = 32'768;
  Contestants pieces;
  for (Index first = 0; first < x.count; first += most_members) {
    const auto with_count = [count = std::min<Index>(most_members, x.count - first)](auto function) {
      return [=](auto... arguments) { return function(arguments..., count); };
    };
    pieces.push_back(generic("", with_count(cusolverDnXsyevBatched_bufferSize), with_count(cusolverDnXsyevBatched),
                             x.info + first, with_vectors, lower, x.n, datatype<T>, x.a + first * x.size(), x.n,
                             datatype<T>, x.values + first * x.n, datatype<T>));
  }
  return {"cuSOLVER XsyevBatched", [pieces] {
            for (const Contestant& piece : pieces) piece.run();
          }};
}

template <class T>
Contestant batched_syevj(const Decomposition<T>& x) {
  const auto jacobi = own<syevjInfo_t>(cusolverDnCreateSyevjInfo, cusolverDnDestroySyevjInfo);
  return with_workspace<T>(
      "cuSOLVER syevjBatched",
      [&](int* size) {
        return pick<T>(cusolverDnSsyevjBatched_bufferSize, cusolverDnDsyevjBatched_bufferSize)(
            solver(), with_vectors, lower, x.n, x.a, x.n, x.values, size, jacobi.get(), x.count);
      },
      [=](T* work, int size) {
        return pick<T>(cusolverDnSsyevjBatched, cusolverDnDsyevjBatched)(
            solver(), with_vectors, lower, x.n, x.a, x.n, x.values, work, size, x.info, jacobi.get(), x.count);
      });
}

template <class T>
Contestant batched_gesvdj(const Decomposition<T>& x) {
  const auto jacobi = own<gesvdjInfo_t>(cusolverDnCreateGesvdjInfo, cusolverDnDestroyGesvdjInfo);
  const int n = x.n;
  return with_workspace<T>(
      "cuSOLVER gesvdjBatched",
      [&](int* size) {
        return pick<T>(cusolverDnSgesvdjBatched_bufferSize, cusolverDnDgesvdjBatched_bufferSize)(
            solver(), with_vectors, n, n, x.a, n, x.values, x.u, n, x.v, n, size, jacobi.get(), x.count);
      },
      [=](T* work, int size) {
        return pick<T>(cusolverDnSgesvdjBatched, cusolverDnDgesvdjBatched)(
            solver(), with_vectors, n, n, x.a, n, x.values, x.u, n, x.v, n, work, size, x.info, jacobi.get(), x.count);
      });
}

template <class T>
Contestants batched(const Decomposition<T>& x) {
  if (x.solver == Solver::gesvdj) return {batched_gesvdj(x)};
  if (x.solver == Solver::syevd) return {batched_xsyev(x), batched_syevj(x)};
  const int n = x.n;
  const auto a = pointers(x.a, x.size(), x.count);
  if (x.solver == Solver::potrf) {
    return {contestant("cuSOLVER potrfBatched", [=] {
      return pick<T>(cusolverDnSpotrfBatched, cusolverDnDpotrfBatched)(solver(), lower, n, a.get(), n, x.info, x.count);
    })};
  }
  if (x.solver == Solver::getrf) {
    return {contestant("cuBLAS getrfBatched", [=] {
      return pick<T>(cublasSgetrfBatched, cublasDgetrfBatched)(blas(), n, a.get(), n, x.pivots, x.info, x.count);
    })};
  }
  return {contestant("cuBLAS geqrfBatched", [=, tau = pointers(x.values, n, x.count)] {
    int info = 0;
    return pick<T>(cublasSgeqrfBatched, cublasDgeqrfBatched)(blas(), n, n, a.get(), n, tau.get(), &info, x.count);
  })};
}

template <class T>
Contestant legacy(const Decomposition<T>& x) {
  const int n = x.n;
  const auto query = [&](int* size) {
    if (x.solver == Solver::potrf)
      return pick<T>(cusolverDnSpotrf_bufferSize, cusolverDnDpotrf_bufferSize)(solver(), lower, n, x.a, n, size);
    if (x.solver == Solver::getrf)
      return pick<T>(cusolverDnSgetrf_bufferSize, cusolverDnDgetrf_bufferSize)(solver(), n, n, x.a, n, size);
    if (x.solver == Solver::geqrf)
      return pick<T>(cusolverDnSgeqrf_bufferSize, cusolverDnDgeqrf_bufferSize)(solver(), n, n, x.a, n, size);
    return pick<T>(cusolverDnSsyevd_bufferSize, cusolverDnDsyevd_bufferSize)(solver(), with_vectors, lower, n, x.a, n,
                                                                             x.values, size);
  };
  return with_workspace<T>("cuSOLVER", query, [=](T* work, int size) {
    if (x.solver == Solver::potrf)
      return pick<T>(cusolverDnSpotrf, cusolverDnDpotrf)(solver(), lower, n, x.a, n, work, size, x.info);
    if (x.solver == Solver::getrf)
      return pick<T>(cusolverDnSgetrf, cusolverDnDgetrf)(solver(), n, n, x.a, n, work, x.pivots, x.info);
    if (x.solver == Solver::geqrf)
      return pick<T>(cusolverDnSgeqrf, cusolverDnDgeqrf)(solver(), n, n, x.a, n, x.values, work, size, x.info);
    return pick<T>(cusolverDnSsyevd, cusolverDnDsyevd)(solver(), with_vectors, lower, n, x.a, n, x.values, work, size,
                                                       x.info);
  });
}

template <class T>
Contestant wide(const Decomposition<T>& x) {
  const char* const name = "cuSOLVER 64-bit";
  constexpr cudaDataType type = datatype<T>;
  const int n = x.n;
  if (x.solver == Solver::potrf) {
    return generic(name, cusolverDnXpotrf_bufferSize, cusolverDnXpotrf, x.info, lower, n, type, x.a, n, type);
  }
  if (x.solver == Solver::geqrf) {
    return generic(name, cusolverDnXgeqrf_bufferSize, cusolverDnXgeqrf, x.info, n, n, type, x.a, n, type, x.values,
                   type);
  }
  if (x.solver == Solver::syevd) {
    return generic(name, cusolverDnXsyevd_bufferSize, cusolverDnXsyevd, x.info, with_vectors, lower, n, type, x.a, n,
                   type, x.values, type);
  }
  const auto pivots = array_of<Index>(n);
  const auto factorise = [=](auto handle, auto params, auto... rest) {
    return cusolverDnXgetrf(handle, params, n, n, type, x.a, n, pivots.get(), type, rest...);
  };
  const auto query = [=](auto handle, auto params, auto... sizes) {
    return cusolverDnXgetrf_bufferSize(handle, params, n, n, type, x.a, n, type, sizes...);
  };
  Contestant entered = generic(name, query, factorise, x.info);
  entered.deliver = [=] {
    cuda_ok(cudaMemcpy2D(x.pivots, sizeof(int), pivots.get(), sizeof(Index), sizeof(int), n, cudaMemcpyDefault));
  };
  return entered;
}

template <class T>
Contestants decompose(const Decomposition<T>& x) {
  return x.count > 1 ? batched(x) : Contestants{legacy(x), wide(x)};
}

const Peer<Decomposition<float>> in_float("cuda", decompose);
const Peer<Decomposition<double>> in_double("cuda", decompose);
const Description description("cuda", [] {
  int version = 0;
  cuda_ok(cusolverGetVersion(&version));
  return "cuSOLVER " + std::to_string(version);
});

}  // namespace
}  // namespace sheaf::bench
