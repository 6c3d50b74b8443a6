// The HIP objects that tests need, with destructors. Tests use them on either back end.
#pragma once

#include <gtest/gtest.h>
#include <hip/hip_runtime_api.h>
#include <rocblas/rocblas.h>
#include <sheaf/sheaf.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace sheaf::test {

using Index = std::int64_t;

template <class T>
inline constexpr T nan = std::numeric_limits<T>::quiet_NaN();

template <class T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();

using Reals = testing::Types<float, double>;

/// Ends the test unless the status is success, which is zero in every library.
inline void ok(int status) {
  if (status != 0) throw std::runtime_error("status " + std::to_string(status) + ", " + sheaf_last_error());
}

inline std::string last_error() { return sheaf_last_error(); }

inline bool on_cpu() { return std::string(sheaf_backend()) == "cpu"; }

/// The one of two routines that suits T.
template <class T>
auto pick(auto for_float, auto for_double) {
  if constexpr (std::is_same_v<T, float>) {
    return for_float;
  } else {
    return for_double;
  }
}

template <class T>
class DeviceArray {
 public:
  /// Uninitialised.
  explicit DeviceArray(Index size) : size_(size), data_(allocate(size), hipFree) {}
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(std::ssize(values)) { assign(values); }
  DeviceArray(std::initializer_list<T> values) : DeviceArray(std::vector<T>(values)) {}

  T* get() const { return data_.get(); }

  void assign(const std::vector<T>& values, Index at = 0) const {
    ok(hipMemcpy(get() + at, values.data(), values.size() * sizeof(T), hipMemcpyHostToDevice));
  }

  std::vector<T> host(Index at, Index size) const {
    std::vector<T> values(size);
    ok(hipMemcpy(values.data(), get() + at, values.size() * sizeof(T), hipMemcpyDeviceToHost));
    return values;
  }

  std::vector<T> host() const { return host(0, size_); }

 private:
  static T* allocate(Index size) {
    T* data = nullptr;
    ok(hipMalloc(&data, size * sizeof(T)));
    return data;
  }

  Index size_;
  std::unique_ptr<T, hipError_t (*)(void*)> data_;
};

/// Owns a handle of any library, and converts to it.
template <class Handle, auto Create, auto Destroy>
class Owned {
 public:
  Owned() { ok(Create(&handle_)); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { EXPECT_EQ(Destroy(handle_), 0); }

  operator Handle() const { return handle_; }  // NOLINT(google-explicit-constructor)

 private:
  Handle handle_{};
};

using Blas = Owned<rocblas_handle, rocblas_create_handle, rocblas_destroy_handle>;
using Stream = Owned<hipStream_t, hipStreamCreate, hipStreamDestroy>;
using Event = Owned<hipEvent_t, hipEventCreate, hipEventDestroy>;

/// What `work` queues on the stream, captured and instantiated. The graph itself is destroyed at once.
class Replay {
 public:
  template <class Work>
  Replay(hipStream_t stream, Work work) {
    hipGraph_t graph = nullptr;
    ok(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    work();
    ok(hipStreamEndCapture(stream, &graph));
    ok(hipGraphInstantiate(&executable_, graph, nullptr, nullptr, 0));
    ok(hipGraphDestroy(graph));
  }
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay() { EXPECT_EQ(hipGraphExecDestroy(executable_), hipSuccess); }

  void operator()() const {
    ok(hipGraphLaunch(executable_, nullptr));
    ok(hipDeviceSynchronize());
  }

 private:
  hipGraphExec_t executable_ = nullptr;
};

/// The same numbers on every run and with every standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed = 1) : engine_(seed) {}

  /// From `low` to `high`, both included.
  int integer(int low, int high) {
    return low + static_cast<int>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }

  bool coin() { return integer(0, 1) == 1; }

  /// Between -1 and 1.
  template <class T>
  T real() {
    return static_cast<T>(static_cast<double>(engine_() >> 11) * 0x1p-52 - 1);
  }

  template <class T>
  std::vector<T> reals(Index size) {
    std::vector<T> values(size);
    for (T& value : values) value = real<T>();
    return values;
  }

  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[integer(0, static_cast<int>(choices.size()) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

/// Values whose sum depends on the order in which they are added.
template <class T>
std::vector<T> order_sensitive(Index size) {
  std::vector<T> values(size);
  for (Index i = 0; i < size; ++i) values[i] = static_cast<T>(i % 2 == 1 ? 1 : i % 4 == 0 ? 1e16 : -1e16);
  return values;
}

}  // namespace sheaf::test
