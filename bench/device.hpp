// Device arrays and random inputs.
#pragma once

#include <hip/hip_runtime_api.h>
#include <sheaf/sheaf.h>

#include <algorithm>
#include <memory>
#include <random>
#include <stdexcept>

#include "peers.hpp"

namespace sheaf::bench {

inline void ok(int status) {
  if (status != 0) throw std::runtime_error(sheaf_last_error());
}

inline bool on_gpu() { return std::string(sheaf_backend()) == "cuda"; }

/// What a caller must do to know that an asynchronous call has finished.
inline void finish() { ok(hipStreamSynchronize(nullptr)); }

template <class Handle, class Status>
auto make_handle(Status (*create)(Handle*), Status (*destroy)(Handle)) {
  Handle handle = nullptr;
  ok(create(&handle));
  return std::unique_ptr<std::remove_pointer_t<Handle>, Status (*)(Handle)>(handle, destroy);
}

template <class T>
const char* type_name() {
  return sizeof(T) == 4 ? "float" : "double";
}

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(Index size) : size_(size), data_(allocate(size), hipFree) {}
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(std::ssize(values), values) {}

  /// `period` over and over.
  DeviceArray(Index size, const std::vector<T>& period) : DeviceArray(size) {
    for (Index at = 0; at < size; at += std::ssize(period)) {
      const Index piece = std::min(std::ssize(period), size - at);
      ok(hipMemcpy(get() + at, at == 0 ? period.data() : get(), piece * sizeof(T), hipMemcpyDefault));
    }
  }

  T* get() const { return data_.get(); }

  void assign(const DeviceArray& other) const {
    ok(hipMemcpy(get(), other.get(), size_ * sizeof(T), hipMemcpyDefault));
  }

  /// NaN, or -1.
  void poison() const { ok(hipMemset(get(), 0xff, size_ * sizeof(T))); }

  std::vector<T> host() const {
    std::vector<T> values(size_);
    ok(hipMemcpy(values.data(), get(), size_ * sizeof(T), hipMemcpyDeviceToHost));
    return values;
  }

 private:
  static T* allocate(Index size) {
    T* data = nullptr;
    ok(hipMalloc(&data, size * sizeof(T)));
    return data;
  }

  Index size_;
  std::unique_ptr<T, hipError_t (*)(void*)> data_;
};

/// Random numbers between -1 and 1. Large inputs repeat them; their count is prime, so no two members are alike.
template <class T>
std::vector<T> random_period(unsigned seed, int prime = 1'000'003) {
  std::mt19937 engine(seed);
  std::uniform_real_distribution<T> uniform(-1, 1);
  std::vector<T> values(prime);
  for (T& value : values) value = uniform(engine);
  return values;
}

}  // namespace sheaf::bench
