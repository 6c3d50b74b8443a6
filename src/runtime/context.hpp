// What a library handle holds, and how an operation reaches the back end through it.
#pragma once

#include "core/checks.hpp"
#include "core/scratch.hpp"
#include "runtime/backend.hpp"

namespace sheaf::runtime {

/// Where scalar arguments and scalar results live.
enum class PointerMode { host, device };

struct Context {
  const Backend& backend = runtime::backend();
  Stream stream = nullptr;
  PointerMode pointer_mode = PointerMode::host;

  template <class Problem>
  void run(const Problem& problem) const {
    static_cast<const Kernel<Problem>&>(backend.kernels).queue(problem, stream);
  }

  template <class T>
  Scratch<T> scratch(Index size) const {
    return {backend.memory, stream, size};
  }

  bool is_capturing() const { return backend.streams.capture_status(stream) != CaptureStatus::none; }

  /// Checks a scalar argument and, in host pointer mode, takes its value.
  template <class T>
  void resolve(const char* name, Scalar<T>& scalar) const {
    check_pointer(name, scalar.address);
    if (pointer_mode == PointerMode::host) scalar = Scalar<T>::of(*scalar.address);
  }

  /// Waits for the stream and reads one value of device memory.
  template <class T>
  T fetch(const T* address) const {
    T value{};
    require_waiting_allowed();
    download(&value, address, 1);
    return value;
  }

  /// Calls `compute` with device memory for `size` results, and sees that they reach `results`, which is where the
  /// pointer mode says. Results on the host are ready when this returns.
  template <class T, class Compute>
  void deliver(T* results, Index size, Compute compute) const {
    if (pointer_mode == PointerMode::device) return compute(results);
    require_waiting_allowed();
    if (backend.runs_on_host) return compute(results);
    const auto staged = scratch<T>(size);
    compute(staged.data());
    download(results, staged.data(), size);
  }

  /// Sets `size` results, which are where the pointer mode says, to zero.
  template <class T>
  void deliver_zeros(T* results, Index size) const {
    if (pointer_mode == PointerMode::host) {
      std::fill_n(results, size, T{});
    } else if (size > 0) {
      backend.memory.fill({.to = results, .byte = 0, .width = static_cast<std::size_t>(size) * sizeof(T)}, stream);
    }
  }

 private:
  void require_waiting_allowed() const {
    require(!is_capturing(), Fault::capture_unsupported,
            "the call must bring a value to the host, which a stream that is being captured cannot do");
  }

  template <class T>
  void download(T* host, const T* device, Index size) const {
    backend.memory.copy({.to = host, .from = device, .width = static_cast<std::size_t>(size) * sizeof(T)}, stream);
    backend.streams.synchronize(stream);
  }
};

}  // namespace sheaf::runtime
