// Batched level 1 at every short length and many long ones, to find the slowest.
#include <rocblas/rocblas.h>

#include <cmath>
#include <cstdio>

#include "device.hpp"
#include "timing.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {
namespace {

constexpr int longest = 1 << 25;

/// After 512, eight in each octave. Kernels change their ways at such round lengths, so each has its successor too.
std::vector<int> lengths() {
  std::vector<int> all;
  for (int n = 1; n < 512; ++n) all.push_back(n);
  for (int octave = 512; octave < longest; octave *= 2) {
    for (int n = octave; n < 2 * octave; n += octave / 8) all.insert(all.end(), {n, n + 1});
  }
  all.push_back(longest);
  return all;
}

template <class T>
T read(const T* on_device) {
  T value{};
  ok(hipMemcpy(&value, on_device, sizeof(T), hipMemcpyDeviceToHost));
  return value;
}

/// An array, cut into members that lie end to end.
template <class T>
class Members {
 public:
  Members(Index size, const std::vector<T>& period) : values_(size, period), pointers_(size) {}

  T* first() const { return values_.get(); }

  T* const* pointers(int n, int count) {
    if (n != n_ || count > std::ssize(on_host_)) {
      on_host_.resize(count);
      for (Index i = 0; i < count; ++i) on_host_[i] = first() + i * n;
      ok(hipMemcpy(pointers_.get(), on_host_.data(), count * sizeof(T*), hipMemcpyHostToDevice));
      n_ = n;
    }
    return pointers_.get();
  }

 private:
  DeviceArray<T> values_;
  DeviceArray<T*> pointers_;
  std::vector<T*> on_host_;
  int n_ = 0;
};

/// Each batch has its last member checked, and then takes the median of three calls.
template <class T>
class Survey {
 public:
  explicit Survey(Contest& contest) : contest_(contest) {
    ok(rocblas_set_pointer_mode(handle_.get(), rocblas_pointer_mode_device));
  }

  void run() {
    for (const int n : lengths()) {
      for (const bool is_strided : {false, true}) {
        asum(n, is_strided);
        nrm2(n, is_strided);
        iamax(n, is_strided);
        dot(n, is_strided);
        axpy(n, is_strided);
      }
    }
    if (!rates_.empty()) std::printf("\n%-24s %9s %9s %9s\n", "lengths", "mean GB/s", "lowest", "at length");
    for (const auto& [routine, rates] : rates_) {
      double sum = 0;
      for (const auto& [rate, n] : rates) sum += rate;
      const auto [lowest, n] = std::ranges::min(rates);
      std::printf("%-24s %9.0f %9.0f %9d\n", routine.c_str(), sum / static_cast<double>(rates.size()), lowest, n);
    }
    std::fflush(stdout);
  }

 private:
  struct Batch {
    std::string routine;
    int n;
    bool is_strided;
    int count;
    double bytes;

    std::string name() const { return joined(routine, " of length ", n); }
    /// Where the last member starts.
    Index last() const { return Index{count - 1} * n; }
  };

  /// A member has `vectors`, and a pointer to each unless it is strided. It moves `other_bytes` too.
  Batch batch_of(const std::string& stem, int n, bool is_strided, int vectors, Index other_bytes) const {
    const Index bytes = vectors * (Index{sizeof(T)} * n + (is_strided ? 0 : Index{sizeof(T*)})) + other_bytes;
    const Index count = (volume_ + bytes - 1) / bytes;
    return {stem + (is_strided ? "_strided_batched" : "_batched"), n, is_strided, static_cast<int>(count),
            static_cast<double>(count * bytes)};
  }

  void asum(int n, bool is_strided) {
    const Batch b = batch_of(pick<T>("sasum", "dasum"), n, is_strided, 1, sizeof(T));
    const double expected = sum(n, [&](int i) { return std::abs(x(b.last() + i)); });
    reduction(b, pick<T>(rocblas_sasum_batched, rocblas_dasum_batched),
              pick<T>(rocblas_sasum_strided_batched, rocblas_dasum_strided_batched), results_, expected, tolerance);
  }

  void nrm2(int n, bool is_strided) {
    const Batch b = batch_of(pick<T>("snrm2", "dnrm2"), n, is_strided, 1, sizeof(T));
    const double expected = std::sqrt(sum(n, [&](int i) { return x(b.last() + i) * x(b.last() + i); }));
    reduction(b, pick<T>(rocblas_snrm2_batched, rocblas_dnrm2_batched),
              pick<T>(rocblas_snrm2_strided_batched, rocblas_dnrm2_strided_batched), results_, expected, tolerance);
  }

  void iamax(int n, bool is_strided) {
    const Batch b = batch_of(pick<T>("isamax", "idamax"), n, is_strided, 1, sizeof(int));
    int largest = 0;
    for (int i = 1; i < std::min(n, period); ++i) {
      if (std::abs(x(b.last() + i)) > std::abs(x(b.last() + largest))) largest = i;
    }
    reduction(b, pick<T>(rocblas_isamax_batched, rocblas_idamax_batched),
              pick<T>(rocblas_isamax_strided_batched, rocblas_idamax_strided_batched), positions_, largest + 1, 0);
  }

  /// Both vectors are of the array that stays as it is.
  void dot(int n, bool is_strided) {
    const Batch b = batch_of(pick<T>("sdot", "ddot"), n, is_strided, 2, sizeof(T));
    if (!contest_.wants(b.name())) return;
    const Index half = Index{b.count} * n;
    T* const* pointers = is_strided ? nullptr : x_.pointers(n, 2 * b.count);
    const auto call = [&] {
      return is_strided ? pick<T>(rocblas_sdot_strided_batched, rocblas_ddot_strided_batched)(
                              handle_.get(), n, x_.first(), 1, n, x_.first() + half, 1, n, b.count, results_.get())
                        : pick<T>(rocblas_sdot_batched, rocblas_ddot_batched)(
                              handle_.get(), n, pointers, 1, pointers + b.count, 1, b.count, results_.get());
    };
    const auto term = [&](int i) { return x(b.last() + i) * x(half + b.last() + i); };
    const double bound = tolerance * sum(n, [&](int i) { return std::abs(term(i)); });
    measure(b, call, poisoned(results_.get() + b.count - 1), sum(n, term), bound);
  }

  void axpy(int n, bool is_strided) {
    const Batch b = batch_of(pick<T>("saxpy", "daxpy"), n, is_strided, 2, Index{sizeof(T)} * n);
    if (!contest_.wants(b.name())) return;
    T* const* from = is_strided ? nullptr : x_.pointers(n, b.count);
    T* const* to = is_strided ? nullptr : y_.pointers(n, b.count);
    const auto call = [&] {
      return is_strided ? pick<T>(rocblas_saxpy_strided_batched, rocblas_daxpy_strided_batched)(
                              handle_.get(), n, one_.get(), x_.first(), 1, n, y_.first(), 1, n, b.count)
                        : pick<T>(rocblas_saxpy_batched, rocblas_daxpy_batched)(handle_.get(), n, one_.get(), from, 1,
                                                                                to, 1, b.count);
    };
    const Index end = b.last() + n - 1;
    measure(b, call, y_.first() + end, read(y_.first() + end) + static_cast<T>(x(end)), 0);
  }

  template <class Result>
  void reduction(const Batch& b, auto batched, auto strided, const DeviceArray<Result>& results, double expected,
                 double relative_bound) {
    if (!contest_.wants(b.name())) return;
    T* const* pointers = b.is_strided ? nullptr : x_.pointers(b.n, b.count);
    const auto call = [&] {
      return b.is_strided ? strided(handle_.get(), b.n, x_.first(), 1, b.n, b.count, results.get())
                          : batched(handle_.get(), b.n, pointers, 1, b.count, results.get());
    };
    measure(b, call, poisoned(results.get() + b.count - 1), expected, relative_bound * expected);
  }

  void measure(const Batch& b, auto call, const auto* last_result, double expected, double bound) {
    const Contestant sheaf{"Sheaf", [&] {
                             ok(call());
                             finish();
                           }};
    sheaf.run();
    if (!(std::abs(read(last_result) - expected) <= bound)) {
      throw std::runtime_error("Sheaf gives a wrong result for " + b.name());
    }
    const double seconds = brief_median_seconds(sheaf);
    contest_.record({b.name(), 1.0 * b.n * b.count, b.bytes, {}, {}, {}, {}}, sheaf.name, seconds);
    rates_[b.routine].emplace_back(b.bytes / seconds * 1e-9, b.n);
  }

  static auto* poisoned(auto* result) {
    ok(hipMemset(result, 0xff, sizeof(*result)));
    return result;
  }

  double x(Index i) const { return period_[i % period]; }

  /// Of `n` terms that repeat as x does.
  static double sum(int n, auto term) {
    double total = 0;
    for (int i = 0; i < std::min(n, period); ++i) {
      const int occurrences = 1 + (n - 1 - i) / period;
      total += term(i) * occurrences;
    }
    return total;
  }

  static constexpr int period = 10'007;
  static constexpr double tolerance = sizeof(T) == 4 ? 1e-4 : 1e-12;

  Contest& contest_;
  Index volume_ = Index{on_gpu() ? 1024 : 128} << 20;
  Index elements_ = volume_ / Index{sizeof(T)};
  std::vector<T> period_ = random_period<T>(1, period);
  Members<T> x_{elements_ + 2 * longest, period_};
  Members<T> y_{elements_ / 3 + longest, period_};
  DeviceArray<T> results_{elements_ / 2 + 1};
  DeviceArray<int> positions_{elements_};
  DeviceArray<T> one_{std::vector<T>{1}};
  decltype(make_handle(rocblas_create_handle, rocblas_destroy_handle)) handle_ =
      make_handle(rocblas_create_handle, rocblas_destroy_handle);
  std::map<std::string, std::vector<std::pair<double, int>>> rates_;
};

void every_length(Contest& contest) {
  Survey<double>(contest).run();
  Survey<float>(contest).run();
}

const Workload lengths_workload("lengths", every_length);

}  // namespace
}  // namespace sheaf::bench
