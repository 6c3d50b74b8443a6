#include "contest.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <iomanip>
#include <thread>

#include "device.hpp"

namespace sheaf::bench {
namespace {

double seconds_for(const Contestant& contestant) {
  const auto start = std::chrono::steady_clock::now();
  contestant.run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Thread pools spin for a while after their work, and would take cores from the next contestant's.
void await_idle_threads() {
  for (int slice = 0; slice < 200; ++slice) {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    if (std::clock() - before < CLOCKS_PER_SEC / 1000) return;
  }
}

/// The contestants take turns, so that a change in the machine's load or clock hits all of them. A turn starts with
/// calls that are not timed, which leave the caches, threads and clocks as this contestant likes them.
std::vector<double> median_seconds(const Contestants& contestants) {
  constexpr int rounds = 7;
  constexpr double turn_seconds = 0.01;
  std::vector<std::vector<double>> samples(contestants.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < contestants.size(); ++i) {
      if (round >= 3 && samples[i].back() > turn_seconds * 3) continue;  // Such times hardly vary.
      if (!on_gpu()) await_idle_threads();
      for (double spent = 0; spent < turn_seconds / 2;) spent += seconds_for(contestants[i]);
      for (double spent = 0; spent < turn_seconds;) spent += samples[i].emplace_back(seconds_for(contestants[i]));
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& times : samples) {
    std::ranges::sort(times);
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}

}  // namespace

Contest::Contest(const std::string& only, const std::string& csv) : only_(only) {
  if (csv.empty()) return;
  csv_.open(csv);
  if (!csv_) throw std::runtime_error("cannot write " + csv);
  csv_ << "workload,case,contestant,seconds,flops,bytes\n";
}

void Contest::begin(const std::string& workload) {
  workload_ = workload;
  ratios_.clear();
  std::printf("\n%-40s %9s %9s %9s %7s  %-24s %9s %6s\n", workload.c_str(), "first ms", "warm ms", "GFLOP/s", "GB/s",
              "best peer", "its ms", "ratio");
}

void Contest::run(const Case& each) {
  Contestants contestants{each.sheaf};
  contestants.insert(contestants.end(), each.peers.begin(), each.peers.end());
  std::vector<double> first_calls;
  for (const Contestant& contestant : contestants) {
    each.poison();
    first_calls.push_back(seconds_for(contestant));
    contestant.deliver();
    if (!each.is_correct()) throw std::runtime_error(contestant.name + " gives a wrong result for " + each.name);
  }

  const std::vector<double> times = median_seconds(contestants);
  std::printf("%-40s %9.3f %9.4f %9.1f %7.1f", each.name.c_str(), first_calls[0] * 1e3, times[0] * 1e3,
              each.flops / times[0] * 1e-9, each.bytes / times[0] * 1e-9);
  if (!each.peers.empty()) {
    const auto best = std::min_element(times.begin() + 1, times.end());
    const Contestant& peer = contestants[best - times.begin()];
    std::printf("  %-24s %9.4f %6.2f%s", peer.name.c_str(), *best * 1e3, *best / times[0],
                each.counts ? "" : " (not in the mean)");
    if (peer.workspace() > 0) std::printf(" (its buffers: %.0f MB)", static_cast<double>(peer.workspace()) * 1e-6);
    if (each.counts) ratios_.push_back(*best / times[0]);
  }
  std::printf("\n");
  std::fflush(stdout);
  for (std::size_t i = 0; i < times.size() && csv_.is_open(); ++i) {
    csv_ << workload_ << ',' << std::quoted(each.name, '"', '"') << ',' << contestants[i].name << ',' << times[i] << ','
         << each.flops << ',' << each.bytes << '\n';
  }
}

void Contest::end() {
  if (ratios_.empty()) {
    std::printf("%s: no case had a peer\n", workload_.c_str());
    return;
  }
  double logarithms = 0;
  for (const double ratio : ratios_) logarithms += std::log(ratio);
  std::printf("%s: geometric mean %.2f, lowest %.2f, over %zu cases\n", workload_.c_str(),
              std::exp(logarithms / static_cast<double>(ratios_.size())), std::ranges::min(ratios_), ratios_.size());
}

}  // namespace sheaf::bench
