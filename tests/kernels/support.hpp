// What the tests of the kernel language share. They are compiled by hipcc, for either target.
#pragma once

#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#include <vector>

#define EXPECT_HIP(call) EXPECT_EQ(call, hipSuccess)

namespace sheaf::test {

using Ints = std::vector<int>;

/// An array in device memory.
template <class T>
class Device {
 public:
  explicit Device(const std::vector<T>& values) : size_(values.size()) {
    EXPECT_HIP(hipMalloc(&data_, size_ * sizeof(T)));
    EXPECT_HIP(hipMemcpy(data_, values.data(), size_ * sizeof(T), hipMemcpyHostToDevice));
  }

  /// Of zeros.
  explicit Device(std::size_t size) : Device(std::vector<T>(size)) {}

  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() { EXPECT_HIP(hipFree(data_)); }

  T* data() const { return data_; }

  /// After all launches so far, which must have succeeded.
  std::vector<T> read() const {
    EXPECT_HIP(hipGetLastError());
    EXPECT_HIP(hipDeviceSynchronize());
    std::vector<T> values(size_);
    EXPECT_HIP(hipMemcpy(values.data(), data_, size_ * sizeof(T), hipMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};

template <class Formula>
Ints tabulate(int size, Formula formula) {
  Ints values(size);
  for (int index = 0; index < size; ++index) values[index] = static_cast<int>(formula(index));
  return values;
}

/// What a kernel leaves in an array that has an int for each of its threads.
inline Ints results_of(void (*kernel)(int*), int blocks, int threads, std::size_t shared_bytes = 0) {
  const Device<int> out(blocks * threads);
  // clang-format off
  kernel<<<blocks, threads, shared_bytes>>>(out.data());
  // clang-format on
  return out.read();
}

__device__ inline int global_rank() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

}  // namespace sheaf::test
