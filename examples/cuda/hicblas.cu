// A plain CUDA program that calls HICBLAS, as ecTrans's NVIDIA build does. The memory and the stream are its own, and
// it includes nothing of HIP.
#include <sheaf/hicblas.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

template <class T>
__global__ void count_up(T* values) {
  values[threadIdx.x] = static_cast<T>(threadIdx.x + 1);
}

template <class T>
void print(const char* precision, const char* form, const T* device, size_t size, cudaStream_t stream) {
  std::vector<T> host(size);
  check(cudaMemcpyAsync(host.data(), device, size * sizeof(T), cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  std::printf("%s, %s:", precision, form);
  for (const T value : host) std::printf(" %g", value);
  std::printf("\n");
}

template <class T, class Batched, class Grouped>
void multiply(const char* precision, Batched batched, Grouped grouped, cudaStream_t stream) {
  T* x = nullptr;  // Both factors are taken from 1, 2, ..., 8.
  T* c = nullptr;
  check(cudaMalloc(&x, 8 * sizeof(T)));
  check(cudaMalloc(&c, 8 * sizeof(T)));
  count_up<<<1, 8, 0, stream>>>(x);
  const auto handle = reinterpret_cast<size_t>(stream);

  // The squares of two 2 by 2 matrices.
  batched('N', 'N', 2, 2, 2, 1, x, 2, 4, x, 2, 4, 0, c, 2, 4, 2, &handle, nullptr);
  print(precision, "batched", c, 8, stream);

  // A ragged batch with two rows: 2 by 3 times 3 by 1, and 2 by 1 times 1 by 2. The sizes stay on the host.
  const int n[] = {1, 2};
  const int k[] = {3, 1};
  const int64_t offset_ab[] = {0, 6};
  const int64_t offset_c[] = {0, 2};
  const int resolution = 1;
  grouped(resolution, 1, 'N', 'N', 2, n, k, 1, x, 2, offset_ab, x, k, offset_ab, 0, c, 2, offset_c, 2, &handle,
          nullptr);
  print(precision, "grouped", c, 6, stream);

  clean_gemm(resolution);
  check(cudaFree(x));
  check(cudaFree(c));
}

int main() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  multiply<float>("single", hipblas_sgemm_wrapper, hipblas_sgemm_wrapper_grouped, stream);
  multiply<double>("double", hipblas_dgemm_wrapper, hipblas_dgemm_wrapper_grouped, stream);
  check(cudaStreamDestroy(stream));
}
