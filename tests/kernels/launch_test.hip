// The ways to write and launch a kernel, its arguments, and its place on a stream.
#include <rocblas/rocblas.h>

#include <atomic>
#include <cfenv>
#include <thread>

#include "support.hpp"

#ifdef __clang__  // For hipLaunchKernelGGL of a kernel without arguments, before C++20.
#pragma clang diagnostic ignored "-Wgnu-zero-variadic-macro-arguments"
#endif

extern "C" __global__ void with_c_linkage(int* out) { *out = 7; }

namespace sheaf::test {

__global__ void __launch_bounds__(128) bounded(int* out) { out[global_rank()] = 1; }

namespace {

__global__ void note_place(int* out) {
  const dim3 thread = threadIdx;
  const uint3 block = blockIdx;
  const unsigned x = block.x * blockDim.x + thread.x;
  const unsigned y = hipBlockIdx_y * hipBlockDim_y + hipThreadIdx_y;
  auto z = threadIdx.z;
  z += blockIdx.z * blockDim.z;
  out[(z * gridDim.y * blockDim.y + y) * gridDim.x * blockDim.x + x] += static_cast<int>(x + 100 * y + 10000 * z);
}

TEST(Launch, RunsEachThreadOnce) {
  const dim3 gridDim(3, 5, 2);
  dim3 blockDim(1, 3, 4);
  blockDim.x = 7;
  const Device<int> out(21 * 15 * 8);
  note_place<<<gridDim, blockDim>>>(out.data());
  EXPECT_EQ(out.read(), tabulate(21 * 15 * 8, [](int i) { return i % 21 + 100 * (i / 21 % 15) + 10000 * (i / 315); }));
}

template <class T, int step = 1, std::enable_if_t<step<9, int> = 0> __global__ void add(T* out, T add = 1) {
  add *= step;
  out[threadIdx.x] += add;
}

template <class... Terms>
__global__ void add_all(int* out, Terms... terms) {
  *out += (0 + ... + terms);
}

template <class T>
__global__ void size_of(int* out);

template <>
__global__ void size_of<short>(int* out) {
  *out += 2;
}

__global__ void overloaded(int* out, const float*, int (*)[3] = nullptr) { *out += 1000; }
__global__ void overloaded(int* out, int2 pair) { *out += pair.x * pair.y; }
__global__ void without_arguments(void) {}

TEST(Launch, TakesArgumentsAsACallDoes) {
  const Device<int> out(1);
  int* const p = out.data();
  add<<<1, std::int64_t{1}>>>(p);
  add<int, (3 > 2) + 1><<<1, 1, 0, 0>>>(p, short{5});
  add_all<<<1, 1>>>(p);
  test::add_all<<<dim3{1, 1, 1}, std::vector<std::vector<int>>(1).size()>>>(p, 100, char{2});
  size_of<short><<<1, 1>>>(p);
  overloaded<<<1, 1>>>(p, NULL);
  overloaded<<<1, 1>>>(p, {100, 200});
  without_arguments<<<1, 1>>>();
  EXPECT_EQ(out.read(), Ints{1 + 10 + 102 + 2 + 1000 + 20000});
}

__constant__ const int* __restrict__ table_of_terms;

__attribute__((amdgpu_waves_per_eu(1, 2))) void __global__ qualified(int* __restrict__ out, const int terms[],
                                                                     volatile int at) {
  *out += terms[at] + table_of_terms[0];
}

template <class T, bool = (sizeof(T) > 2)>
__launch_bounds__(64) __global__ static auto qualified(T* __restrict__ out, const T* const __restrict in)
    -> std::enable_if_t<std::is_integral<T>::value> {
  *out += *in;
}

TEST(Launch, TakesQualifiedParameters) {
  const Device<int> out(1);
  const Device<int> terms(Ints{1, 20, 300});
  const int* const table = terms.data();
  EXPECT_HIP(hipMemcpyToSymbol(table_of_terms, &table, sizeof table));
  qualified<<<1, 1>>>(out.data(), table, 1);
  qualified<<<1, 1>>>(out.data(), table + 2);
  EXPECT_EQ(out.read(), Ints{321});
}

TEST(Launch, NamesAKernelInAnyWay) {
  const Device<int> out(1);
  struct {
    void (*kernels[2])(int*, int) = {add<int, 1>, add<int, 2>};
  } table;
  table.kernels[1]<<<1, 1>>>(out.data(), 1);
  if (out.data() != nullptr) (*table.kernels[0])<<<1, 1>>>(out.data(), 10);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(add<int, 3>), 1, 1, 0, 0, out.data(), 100);
  hipLaunchKernelGGL((add<int, 4>), dim3(1), dim3(1), 0, nullptr, out.data(), 1000);
  hipLaunchKernelGGL(without_arguments, 1, 1, 0, 0);
  int* address = out.data();
  int term = 10000;
  void* arguments[] = {&address, &term};
  EXPECT_HIP(hipLaunchKernel(reinterpret_cast<const void*>(add<int, 5>), 1, 1, arguments));
  EXPECT_HIP(hipLaunchCooperativeKernel(add<int, 1>, 1, 1, arguments, 0, nullptr));
  EXPECT_EQ(out.read(), Ints{64312});
  EXPECT_EQ(results_of(with_c_linkage, 1, 1), Ints{7});
}

template <class Body>
__global__ void for_each(int size, Body body) {
  for (int i = global_rank(); i < size; i += static_cast<int>(gridDim.x * blockDim.x)) body(i);
}

void fill_with_multiples(int* out, int size, int factor) {
  for_each<<<3, 50>>>(size, [=] __device__(int i) { out[i] = factor * i; });
}

TEST(Launch, RunsALambda) {
  const Device<int> out(1000);
  fill_with_multiples(out.data(), 1000, 3);
  EXPECT_EQ(out.read(), tabulate(1000, [](int i) { return 3 * i; }));
}

__host__ __device__ constexpr int pass() {
#if __HIP_ARCH_HAS_DOUBLES__
  return 2;
#else
  return 1;
#endif
}

#ifdef __HIP_DEVICE_COMPILE__
__host__ __device__ void count_up(int* count) { atomicAdd(count, pass()); }
#else
__host__ __device__ void count_up(int* count) { *count += 10 * pass(); }
#endif

__global__ void count_on_device([[maybe_unused]] int* out) {
#ifdef __HIP_DEVICE_COMPILE__
  count_up(out);
  if (global_rank() == 0) out[1] = __LINE__;
#endif
}

constexpr int line_in_kernel = __LINE__ - 4;

TEST(Launch, RunsWhatIsWrittenForTheDevicesPass) {
  static_assert(pass() > 0);
  const Device<int> out(2);
  count_on_device<<<1000, 100>>>(out.data());
  EXPECT_EQ(out.read(), (Ints{200000, line_in_kernel}));
  int count = 0;
  count_up(&count);
  EXPECT_EQ(count, 10);
}

__global__ void divide(float* x) {
  x[blockIdx.x] /= 3;
  __syncthreads();
  x[blockIdx.x] /= x[gridDim.x] + static_cast<float>(blockIdx.x % 2);
}

TEST(Launch, IgnoresTheCallersFloatingPointMode) {
  const Device<float> x(std::vector<float>{1, 1, 1, 1, 0});
  std::fesetround(FE_DOWNWARD);
  feenableexcept(FE_DIVBYZERO);
  divide<<<4, 1>>>(x.data());
  EXPECT_EQ(std::fegetround(), FE_DOWNWARD);
  std::fesetenv(FE_DFL_ENV);
  EXPECT_EQ(x.read(), (std::vector<float>{INFINITY, 0x1.555556p-2F, INFINITY, 0x1.555556p-2F, 0}));
}

/// Counts the copies of itself that the host has.
struct alignas(16) Counted {
  Counted() { ++live; }
  Counted(const Counted& other) : value(other.value) { ++live, ++copies; }
  ~Counted() { --live; }

  static inline std::atomic<int> live = 0;
  static inline std::atomic<int> copies = 0;
  int value = 5;
};

#ifdef SHEAF_TARGET_CPU  // nvcc wants a destructor that the device can call.
__global__ void change_copy(int* out, Counted counted) {
  counted.value += global_rank();
  out[global_rank()] = counted.value + static_cast<int>(reinterpret_cast<std::uintptr_t>(&counted) % 16);
}

TEST(Launch, GivesEachThreadTheBytesOfAnArgument) {
  const Device<int> out(200);
  change_copy<<<2, 100>>>(out.data(), Counted());
  EXPECT_EQ(out.read(), tabulate(200, [](int i) { return 5 + i; }));
  EXPECT_EQ(Counted::copies, 0);
  EXPECT_EQ(Counted::live, 0);
}
#endif

__global__ void note_last(unsigned* out, unsigned from) {
  const unsigned rank = blockIdx.x * blockDim.x + threadIdx.x;
  if (rank >= from) out[rank - from] = rank;
}

TEST(Launch, CountsThreadsBeyondAnInt) {
#if defined(SHEAF_TARGET_CPU) && (!defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__))
  GTEST_SKIP() << "2^31 threads take too long in this build";
#endif
  if (std::getenv("SHEAF_CHECK") != nullptr) GTEST_SKIP() << "2^31 threads take too long in checked mode";
  constexpr unsigned blocks = 2147485;
  constexpr unsigned from = blocks * 1000 - 3000;
  const Device<unsigned> out(3000);
  note_last<<<blocks, 1000>>>(out.data(), from);
  const std::vector<unsigned> ranks = out.read();
  for (unsigned i = 0; i < 3000; ++i) ASSERT_EQ(ranks[i], from + i);
}

__global__ void meet_other_blocks(int* count) {
  atomicAdd(count, 1);
  while (atomicAdd(count, 0) < static_cast<int>(gridDim.x)) {
  }
}

TEST(Launch, IsCooperativeOnlyIfAllBlocksRunAtOnce) {
  const auto launch = [](int blocks) {
    const Device<int> count(1);
    int* address = count.data();
    void* arguments[] = {&address};
    const hipError_t error = hipLaunchCooperativeKernel(meet_other_blocks, blocks, 1, arguments, 0, nullptr);
    EXPECT_EQ(hipGetLastError(), error);
    EXPECT_EQ(count.read(), Ints{error == hipSuccess ? blocks : 0});
    return error;
  };
  int blocks = 1;
  while (launch(blocks) == hipSuccess) blocks *= 2;
  EXPECT_GT(blocks, 1);
  EXPECT_EQ(launch(blocks), hipErrorCooperativeLaunchTooLarge);
}

TEST(Launch, OfABadShapeIsAnErrorAndRunsNothing) {
  hipDeviceProp_t device;
  EXPECT_HIP(hipGetDeviceProperties(&device, 0));
  EXPECT_EQ(device.warpSize, warpSize);
  const Device<int> out(1024);
  const auto error_of = [&](dim3 grid, dim3 block, std::size_t shared_bytes = 0) {
    add<<<grid, block, shared_bytes>>>(out.data());
    return hipGetLastError();
  };
  // CUDA 13 has made these errors hipErrorInvalidValue.
  const auto is_bad_shape = [](hipError_t error) {
#ifdef SHEAF_TARGET_CUDA
    if (error == hipErrorInvalidValue) return true;
#endif
    return error == hipErrorInvalidConfiguration;
  };
  EXPECT_TRUE(is_bad_shape(error_of(0, 1)));
  EXPECT_TRUE(is_bad_shape(error_of(1, dim3(1, 0))));
  EXPECT_TRUE(is_bad_shape(error_of(1, device.maxThreadsPerBlock + 1)));
  EXPECT_TRUE(is_bad_shape(error_of(1, dim3(32, 33))));
  EXPECT_TRUE(is_bad_shape(error_of(dim3(1, device.maxGridSize[1] + 1), 1)));
  EXPECT_TRUE(is_bad_shape(error_of(~0U, 1)));
  EXPECT_EQ(error_of(1, 1, device.sharedMemPerBlock + 1), hipErrorInvalidValue);
  bounded<<<1, 129>>>(out.data());
  EXPECT_NE(hipGetLastError(), hipSuccess);
  EXPECT_NE(hipLaunchKernel(reinterpret_cast<const void*>(&std::getenv), 1, 1, nullptr), hipSuccess);
  EXPECT_NE(hipGetLastError(), hipSuccess);
  EXPECT_EQ(out.read(), Ints(1024));

  EXPECT_HIP(error_of(1, device.maxThreadsPerBlock, device.sharedMemPerBlock));
  EXPECT_EQ(out.read(), Ints(1024, 1));
}

template <int size>
__global__ void __launch_bounds__(size, 2) with_shared(int* out) {
  __shared__ int a[size], b[3 * size];
  a[threadIdx.x] = b[3 * threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = a[size - 1 - threadIdx.x] + b[3 * (size - 1 - threadIdx.x)];
}

TEST(Launch, HasAttributesAndOccupancy) {
  hipFuncAttributes attributes;
  EXPECT_HIP(hipFuncGetAttributes(&attributes, reinterpret_cast<const void*>(with_shared<256>)));
  EXPECT_EQ(attributes.maxThreadsPerBlock, 256);
  EXPECT_EQ(attributes.sharedSizeBytes, 4096U);
  const Device<int> out(256);
  with_shared<256><<<1, 256, attributes.maxDynamicSharedSizeBytes + 1>>>(out.data());
  EXPECT_EQ(hipGetLastError(), hipErrorInvalidValue);
  with_shared<256><<<1, 256, attributes.maxDynamicSharedSizeBytes>>>(out.data());
  EXPECT_EQ(out.read(), Ints(256, 2));

  EXPECT_HIP(hipFuncSetAttribute(bounded, hipFuncAttributeMaxDynamicSharedMemorySize, 65536));
  EXPECT_EQ(hipFuncSetAttribute(bounded, hipFuncAttributeMaxDynamicSharedMemorySize, 1 << 20), hipErrorInvalidValue);
  EXPECT_EQ(hipGetLastError(), hipErrorInvalidValue);
  EXPECT_HIP(hipFuncSetCacheConfig(bounded, hipFuncCachePreferL1));

  int blocks = 0;
  int with_memory = 0;
  int threads = 0;
  EXPECT_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 128, 0));
  EXPECT_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&with_memory, bounded, 128, 40000));
  EXPECT_GT(with_memory, 0);
  EXPECT_GT(blocks, with_memory);
  EXPECT_HIP(hipOccupancyMaxPotentialBlockSize(&blocks, &threads, bounded, 0, 0));
  EXPECT_EQ(threads, 128);
  EXPECT_EQ(results_of(bounded, blocks, threads), Ints(blocks * threads, 1));
}

struct Term {
  char unused;
  alignas(16) double value;
};

__global__ void add_term(char times, double* x, Term term) { x[threadIdx.x] += times * term.value; }

/// Makes each element 10 (x + 2) + 3.
void queue_chain(hipStream_t stream, rocblas_handle handle, double* x) {
  static const double ten = 10;
  Term term{0, 1};
  add_term<<<1, 4, 0, stream>>>(2, x, term);
  EXPECT_EQ(rocblas_dscal(handle, 4, &ten, x, 1), rocblas_status_success);
  term.value = 3;
  char once = 1;
  void* arguments[] = {&once, &x, &term};
  EXPECT_HIP(hipLaunchKernel(add_term, 1, 4, arguments, 0, stream));
}

class LaunchOnStream : public testing::Test {
 protected:
  LaunchOnStream() {
    EXPECT_HIP(hipStreamCreate(&stream));
    EXPECT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
    EXPECT_EQ(rocblas_set_stream(handle, stream), rocblas_status_success);
  }

  ~LaunchOnStream() override {
    EXPECT_EQ(rocblas_destroy_handle(handle), rocblas_status_success);
    EXPECT_HIP(hipStreamDestroy(stream));
  }

  hipStream_t stream = nullptr;
  rocblas_handle handle = nullptr;
  const Device<double> x{4};
};

TEST_F(LaunchOnStream, WaitsForItsTurnWithItsOwnArguments) {
  queue_chain(stream, handle, x.data());  // CUDA loads a kernel at its first launch, and that waits for the device.
  std::atomic<bool> may_go = false;
  const auto hold = [](void* flag) {
    while (!*static_cast<std::atomic<bool>*>(flag)) std::this_thread::yield();
  };
  EXPECT_HIP(hipLaunchHostFunc(stream, hold, &may_go));
  queue_chain(stream, handle, x.data());
  EXPECT_EQ(hipStreamQuery(stream), hipErrorNotReady);
  may_go = true;
  EXPECT_EQ(x.read(), std::vector<double>(4, 253));
}

TEST_F(LaunchOnStream, IsCaptured) {
  hipGraph_t graph = nullptr;
  hipGraphExec_t executable = nullptr;
  EXPECT_HIP(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  queue_chain(stream, handle, x.data());
  EXPECT_HIP(hipStreamEndCapture(stream, &graph));
  EXPECT_HIP(hipGraphInstantiateWithFlags(&executable, graph, 0));
  EXPECT_HIP(hipGraphDestroy(graph));
  EXPECT_EQ(x.read(), std::vector<double>(4, 0));
  EXPECT_HIP(hipGraphLaunch(executable, stream));
  EXPECT_HIP(hipGraphLaunch(executable, stream));
  EXPECT_EQ(x.read(), std::vector<double>(4, 253));
  EXPECT_HIP(hipGraphExecDestroy(executable));
}

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int total, other = 5;
template <class T>
__device__ T templated;

__global__ void sum_weights() {
  atomicAdd(&total, weights[threadIdx.x] * other);
  templated<short> = 9;
}

TEST(Symbols, AreCopiedToAndFrom) {
  const int changed[] = {20, 30};
  EXPECT_HIP(hipMemcpyToSymbol(HIP_SYMBOL(weights), changed, sizeof changed, sizeof(int)));
  sum_weights<<<1, 4>>>();
  int found = 0;
  EXPECT_HIP(hipMemcpyFromSymbol(&found, HIP_SYMBOL(total), sizeof found));
  EXPECT_EQ(found, 275);
  short nine = 0;
  EXPECT_HIP(hipMemcpyFromSymbol(&nine, templated<short>, sizeof nine));
  EXPECT_EQ(nine, 9);

  std::size_t bytes = 0;
  EXPECT_HIP(hipGetSymbolSize(&bytes, static_cast<const void*>(weights)));
  EXPECT_EQ(bytes, 4 * sizeof(int));
  void* address = nullptr;
  EXPECT_HIP(hipGetSymbolAddress(&address, other));
  EXPECT_HIP(hipMemset(address, 0, sizeof(int)));
  EXPECT_HIP(hipMemcpyToSymbolAsync(total, address, sizeof(int), 0, hipMemcpyDeviceToDevice));
  EXPECT_HIP(hipMemcpyFromSymbolAsync(&found, total, sizeof found, 0, hipMemcpyDeviceToHost));
  EXPECT_HIP(hipDeviceSynchronize());
  EXPECT_EQ(found, 0);
}

TEST(Symbols, AreChecked) {
  int local[5] = {};
  EXPECT_EQ(hipMemcpyToSymbol(weights, local, sizeof local), hipErrorInvalidValue);
  EXPECT_EQ(hipMemcpyFromSymbol(local, weights, sizeof(int), 4 * sizeof(int)), hipErrorInvalidValue);
  EXPECT_EQ(hipMemcpyToSymbol(weights, local, sizeof(int), 0, hipMemcpyDeviceToHost), hipErrorInvalidMemcpyDirection);
  EXPECT_EQ(hipMemcpyToSymbol(local, local, sizeof(int)), hipErrorInvalidSymbol);
  EXPECT_EQ(hipGetLastError(), hipErrorInvalidSymbol);
}

}  // namespace
}  // namespace sheaf::test
