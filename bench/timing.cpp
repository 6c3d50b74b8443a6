#include "timing.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <thread>

#include "device.hpp"

namespace sheaf::bench {
namespace {

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace

void await_idle_threads() {
  for (int slice = 0; slice < 200; ++slice) {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    if (std::clock() - before < CLOCKS_PER_SEC / 1000) return;
  }
}

double seconds_for(const Contestant& contestant) {
  contestant.restore();
  const auto start = std::chrono::steady_clock::now();
  contestant.run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double brief_median_seconds(const Contestant& contestant) {
  return median({seconds_for(contestant), seconds_for(contestant), seconds_for(contestant)});
}

std::vector<double> median_seconds(const Contestants& contestants, Patience patience) {
  const int rounds = patience == Patience::full ? 7 : 3;
  constexpr double turn_seconds = 0.01;
  std::vector<std::vector<double>> samples(contestants.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < contestants.size(); ++i) {
      const bool is_slow = round > 0 && samples[i].back() > turn_seconds * 3;  // Such times hardly vary.
      if (round >= 3 && is_slow) continue;
      if (!on_gpu()) await_idle_threads();
      const double warming_seconds = is_slow && patience == Patience::brief ? 0 : turn_seconds / 2;
      for (double spent = 0; spent < warming_seconds;) spent += seconds_for(contestants[i]);
      for (double spent = 0; spent < turn_seconds;) spent += samples[i].emplace_back(seconds_for(contestants[i]));
    }
  }
  std::vector<double> medians(samples.size());
  std::ranges::transform(samples, medians.begin(), median);
  return medians;
}

}  // namespace sheaf::bench
