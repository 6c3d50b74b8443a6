// cuBLAS: a loop of calls, that loop as a graph over 1 and over 16 streams, and the grouped and strided calls.
#include <cublas_v2.h>

#include "peers/cuda.hpp"

namespace sheaf::bench {
namespace {

auto make_cublas() { return own(cublasCreate, cublasDestroy); }

template <class T>
void multiply(cublasHandle_t handle, const Ragged<T>& x, const Product& p) {
  const T one = 1;
  const T zero = 0;
  cuda_ok(pick<T>(cublasSgemm, cublasDgemm)(handle, CUBLAS_OP_N, x.transposes_b ? CUBLAS_OP_T : CUBLAS_OP_N, p.m, p.n,
                                            p.k, &one, x.a + p.a, p.lda, x.b + p.b, p.ldb, &zero, x.c + p.c, p.ldc));
}

template <class T>
Contestant loop(const Ragged<T>& x) {
  return {"cuBLAS loop", [&x, handle = make_cublas()] {
            for (const Product& group : x.groups) multiply(handle.get(), x, group);
            await_null_stream();
          }};
}

constexpr std::size_t workspace_bytes = 32 << 20;

/// Each stream has a handle and a workspace of its own, as cuBLAS's manual asks for concurrent and captured calls.
struct Lane {
  std::shared_ptr<CUstream_st> stream = own(cudaStreamCreate, cudaStreamDestroy);
  std::shared_ptr<cublasContext> handle = make_cublas();
  std::shared_ptr<void> workspace = cuda_memory(workspace_bytes);
};

template <class T>
Contestant graph(const Ragged<T>& x, int width) {
  const std::vector<Lane> lanes(width);
  for (const Lane& lane : lanes) {
    cuda_ok(cublasSetStream(lane.handle.get(), lane.stream.get()));
    cuda_ok(cublasSetWorkspace(lane.handle.get(), lane.workspace.get(), workspace_bytes));
  }
  cudaStream_t origin = lanes[0].stream.get();
  const auto event = own([](cudaEvent_t* made) { return cudaEventCreate(made); }, cudaEventDestroy);
  const auto order = [&](cudaStream_t first, cudaStream_t second) {
    cuda_ok(cudaEventRecord(event.get(), first));
    cuda_ok(cudaStreamWaitEvent(second, event.get()));
  };
  cuda_ok(cudaStreamBeginCapture(origin, cudaStreamCaptureModeRelaxed));
  for (const Lane& lane : lanes) order(origin, lane.stream.get());
  for (std::size_t i = 0; i < x.groups.size(); ++i) multiply(lanes[i % width].handle.get(), x, x.groups[i]);
  for (const Lane& lane : lanes) order(lane.stream.get(), origin);
  const auto captured = own([&](cudaGraph_t* made) { return cudaStreamEndCapture(origin, made); }, cudaGraphDestroy);
  const auto executable =
      own([&](cudaGraphExec_t* made) { return cudaGraphInstantiate(made, captured.get()); }, cudaGraphExecDestroy);
  return {"cuBLAS graph x" + std::to_string(width), [lanes, executable, origin] {
            cuda_ok(cudaGraphLaunch(executable.get(), origin));
            cuda_ok(cudaStreamSynchronize(origin));
          }};
}

template <class T>
Contestant grouped(const Ragged<T>& x) {
  const std::size_t count = x.groups.size();
  std::vector<std::vector<int>> sizes(7);
  std::vector<const T*> pointers(3 * count);
  for (std::size_t i = 0; i < count; ++i) {
    const Product& p = x.groups[i];
    int which = 0;
    for (const int size : {p.m, p.n, p.k, p.lda, p.ldb, p.ldc, 1}) sizes[which++].push_back(size);
    pointers[i] = x.a + p.a;
    pointers[count + i] = x.b + p.b;
    pointers[2 * count + i] = x.c + p.c;
  }
  const auto listed = cuda_memory(pointers.size() * sizeof(T*));
  cuda_ok(cudaMemcpy(listed.get(), pointers.data(), pointers.size() * sizeof(T*), cudaMemcpyHostToDevice));
  return {"cuBLAS grouped", [=, handle = make_cublas(), op_a = std::vector(count, CUBLAS_OP_N),
                             op_b = std::vector(count, x.transposes_b ? CUBLAS_OP_T : CUBLAS_OP_N),
                             ones = std::vector<T>(count, 1), zeros = std::vector<T>(count, 0)] {
            T* const* arrays = static_cast<T* const*>(listed.get());
            cuda_ok(pick<T>(cublasSgemmGroupedBatched, cublasDgemmGroupedBatched)(
                handle.get(), op_a.data(), op_b.data(), sizes[0].data(), sizes[1].data(), sizes[2].data(), ones.data(),
                arrays, sizes[3].data(), arrays + count, sizes[4].data(), zeros.data(), arrays + 2 * count,
                sizes[5].data(), static_cast<int>(count), sizes[6].data()));
            await_null_stream();
          }};
}

template <class T>
Contestants ragged(const Ragged<T>& x) {
  return {loop(x), graph(x, 1), graph(x, 16), grouped(x)};
}

template <class T>
Contestants uniform(const Uniform<T>& x) {
  return {{"cuBLAS strided", [x, handle = make_cublas()] {
             const T one = 1;
             const T zero = 0;
             const Product next = x.member(1);
             cuda_ok(pick<T>(cublasSgemmStridedBatched, cublasDgemmStridedBatched)(
                 handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, x.m, x.n, x.k, &one, x.a, x.m, next.a, x.b, x.k, next.b, &zero,
                 x.c, x.m, next.c, x.count));
             await_null_stream();
           }}};
}

Contestants sums(const Sums& x) {
  if (x.count > 20'000) return {};  // Launching alone would take a hundred times as long as CUB does.
  const auto handle = make_cublas();
  cuda_ok(cublasSetPointerMode(handle.get(), CUBLAS_POINTER_MODE_DEVICE));
  return {{"cuBLAS loop", [=] {
             for (Index i = 0; i < x.count; ++i)
               cuda_ok(cublasSasum(handle.get(), x.n, x.x + i * x.n, 1, x.results + i));
             await_null_stream();
           }}};
}

const Peer<Ragged<float>> ragged_float("cuda", ragged);
const Peer<Ragged<double>> ragged_double("cuda", ragged);
const Peer<Uniform<float>> uniform_float("cuda", uniform);
const Peer<Uniform<double>> uniform_double("cuda", uniform);
const Peer<Sums> sums_float("cuda", sums);
const Description description("cuda", [] {
  int version = 0;
  cuda_ok(cublasGetVersion(make_cublas().get(), &version));
  return "cuBLAS " + std::to_string(version / 10000) + "." + std::to_string(version / 100 % 100);
});

}  // namespace
}  // namespace sheaf::bench
