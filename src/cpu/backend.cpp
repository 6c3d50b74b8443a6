#include "cpu/backend.hpp"

#include <cstring>
#include <tuple>
#include <vector>

#include "cpu/device/device.hpp"
#include "cpu/fft/kernels.hpp"
#include "cpu/kernels.hpp"
#include "cpu/lapack/kernels.hpp"
#include "cpu/random/kernels.hpp"
#include "cpu/sparse/kernels.hpp"
#include "kernels/solver_steps.hpp"

namespace sheaf::cpu {
namespace {

/// A copy of a problem that may run after its call has returned. It is no template, since there are hundreds of kinds.
class Deferred {
 public:
  [[gnu::noinline]] Deferred(void* problem, void (*destroy)(void*), Stream stream)
      : owned_{std::shared_ptr<void>(problem, destroy)}, stream_(stream), is_later_(defers(stream)) {}

  /// Copies a pointer array that is in ordinary host memory, which may change or be gone before the work runs.
  template <class T>
  void stage(Batch<T>& batch, Index count) {
    batch.pointers = static_cast<T* const*>(lasting(batch.pointers, count));
  }

  [[gnu::noinline]] void submit(void (*run)(const void*)) {
    const auto kind = is_later_ ? Step::Kind::kernel : Step::Kind::awaited;
    submit_step(stream_, {[run, owned = std::move(owned_)] { run(owned.front().get()); }, kind});
  }

  [[gnu::noinline]] ~Deferred() = default;

 private:
  [[gnu::noinline]] const void* lasting(const void* pointers, Index count) {
    if (pointers == nullptr || !is_later_ || is_registered(pointers)) return pointers;
    const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(void*);
    return std::memcpy(owned_.emplace_back(std::make_shared<void*[]>(count)).get(), pointers, bytes);
  }

  std::vector<std::shared_ptr<void>> owned_;  ///< The problem, and then its pointer arrays.
  Stream stream_;
  bool is_later_;
};

/// Not inlined, so that a kernel is compiled once for both ways to it.
template <class Problem>
[[gnu::noinline]] void run_now(const void* problem) {
  run(*static_cast<const Problem*>(problem));
}

template <class Problem>
void queue(const Problem& problem, Stream stream) {
  if (!may_defer()) return run_now<Problem>(&problem);
  auto* const copy = new Problem(problem);
  Deferred deferred(
      copy, [](void* owned) { delete static_cast<Problem*>(owned); }, stream);
  if constexpr (requires { copy->batches(); }) {
    std::apply([&](auto&... batches) { (deferred.stage(batches, copy->count), ...); }, copy->batches());
  }
  deferred.submit(run_now<Problem>);
}

template <class T>
void queue(const PrepareFft<T>& problem, Stream /*stream*/) {
  prepare(problem);
}

}  // namespace

const Backend* open_backend() {
  static const Backend backend{
      .name = "cpu",
      .runs_on_host = true,
      .devices = devices(),
      .memory = memory(),
      .streams = streams(),
      .kernels = kernel_table([](const auto& problem, Stream stream) { queue(problem, stream); }),
      .largest_triangle = largest_triangle,
      .widest_small = widest_small,
      .vendor = nullptr};
  return &backend;
}

}  // namespace sheaf::cpu
