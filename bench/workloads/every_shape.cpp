// Every strided GEMM batch with sizes up to 64, to find the slowest.
#include <cstdio>
#include <span>
#include <thread>

#include "timing.hpp"
#include "workloads/product_check.hpp"
#include "workloads/uniform_gemm.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {
namespace {

constexpr int longest = 64;

template <class T>
class Survey {
 public:
  /// The order is mixed, so that no kind of shape has a GPU's power to itself.
  explicit Survey(Contest& contest) : contest_(contest) {
    for (int index = 0; index < longest * longest * longest; ++index) {
      const int m = index / (longest * longest) + 1;
      const int n = index / longest % longest + 1;
      const int k = index % longest + 1;
      const int member = m * k + k * n + m * n;
      const auto count = static_cast<int>(elements_ / member);
      Trial trial{{m, n, k, count, a_.get(), b_.get(), c_.get()},
                  joined(m, 'x', n, 'x', k, ' ', type_name<T>()),
                  static_cast<double>(sizeof(T)) * count * member};
      if (contest.wants(trial.name)) trials_.push_back(std::move(trial));
    }
    std::ranges::shuffle(trials_, std::mt19937());
  }

  /// Unbroken work takes a GPU to its power limit, which lowers its clock. So the slowest get a turn after a rest.
  void run() {
    if (trials_.empty()) return;
    constexpr std::size_t at_once = 1024;
    for (std::size_t done = 0; done < trials_.size(); done += at_once) {
      time_and_check(std::span(trials_).subspan(done, std::min(at_once, trials_.size() - done)));
    }
    report("Sheaf", "one call each, without a pause", trials_);

    const auto slowest = std::span(trials_).first(trials_.size() / 50 + 1);
    std::this_thread::sleep_for(std::chrono::seconds(1));
    for (Trial& trial : slowest) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      trial.seconds = brief_median_seconds(sheaf(trial));
    }
    report("Sheaf after a rest", "the slowest fiftieth again, each after a rest", slowest);
  }

 private:
  struct Trial {
    Uniform<T> problem;
    std::string name;
    double bytes;
    double seconds = 0;

    double rate() const { return bytes / seconds * 1e-9; }
  };

  Contestant sheaf(const Trial& trial) const {
    return {"Sheaf", [this, &trial] { multiply(handle_.get(), trial.problem); }};
  }

  /// Checks the last member of each batch.
  void time_and_check(std::span<Trial> trials) const {
    std::vector<std::pair<Product, std::vector<T>>> results;
    for (Trial& trial : trials) {
      trial.seconds = seconds_for(sheaf(trial));
      Product last = trial.problem.member(trial.problem.count - 1);
      std::vector<T> c(Index{last.m} * last.n);
      ok(hipMemcpy(c.data(), c_.get() + std::exchange(last.c, 0), c.size() * sizeof(T), hipMemcpyDeviceToHost));
      results.emplace_back(last, std::move(c));
    }
    std::size_t wrong = trials.size();
#pragma omp parallel for reduction(min : wrong)
    for (std::size_t i = 0; i < trials.size(); ++i) {
      const auto last = [&](Index) { return results[i].first; };
      if (!products_are_correct(1, last, false, host_a_, host_b_, results[i].second)) wrong = i;
    }
    if (wrong < trials.size()) throw std::runtime_error("Sheaf gives a wrong result for " + trials[wrong].name);
  }

  /// Leaves the trials in order, slowest first.
  void report(const std::string& contestant, const char* method, std::span<Trial> trials) const {
    std::ranges::sort(trials, {}, &Trial::rate);
    double sum = 0;
    for (const Trial& trial : trials) {
      const auto& p = trial.problem;
      const double flops = 2.0 * p.count * p.m * p.n * p.k;
      contest_.record({trial.name, flops, trial.bytes, {}, {}, {}, {}}, contestant, trial.seconds);
      sum += trial.rate();
    }
    std::printf("\n%zu shapes, %s: mean %.0f GB/s\n", trials.size(), method, sum / static_cast<double>(trials.size()));
    for (const Trial& trial : trials.first(std::min<std::size_t>(10, trials.size()))) {
      std::printf("%-20s %7.1f\n", trial.name.c_str(), trial.rate());
    }
    std::fflush(stdout);
  }

  Contest& contest_;
  Index elements_ = (usual_mebibytes() << 20) / Index{sizeof(T)};
  std::vector<T> host_a_ = random_period<T>(1);
  std::vector<T> host_b_ = random_period<T>(2);
  DeviceArray<T> a_{elements_, host_a_};
  DeviceArray<T> b_{elements_, host_b_};
  DeviceArray<T> c_{elements_};
  decltype(make_handle(hipblasCreate, hipblasDestroy)) handle_ = make_handle(hipblasCreate, hipblasDestroy);
  std::vector<Trial> trials_;
};

void every_shape(Contest& contest) {
  Survey<double>(contest).run();
  Survey<float>(contest).run();
}

const Workload shapes_workload("shapes", every_shape);

}  // namespace
}  // namespace sheaf::bench
