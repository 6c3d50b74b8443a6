#include "contest.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iomanip>

#include "timing.hpp"

namespace sheaf::bench {

double Case::check(const Contestant& contestant) const {
  poison();
  const double seconds = seconds_for(contestant);
  contestant.deliver();
  if (!is_correct()) throw std::runtime_error(contestant.name + " gives a wrong result for " + name);
  return seconds;
}

Contest::Contest(const std::string& only, const std::string& csv) : only_(only) {
  if (csv.empty()) return;
  csv_.emplace(csv).write("workload,case,contestant,seconds,flops,bytes\n");
}

void Contest::begin(const std::string& workload) {
  workload_ = workload;
  ratios_.clear();
  cases_ = 0;
}

void Contest::run(const Case& each) {
  if (cases_++ == 0) {
    std::printf("\n%-40s %9s %9s %9s %7s  %-24s %9s %6s\n", workload_.c_str(), "first ms", "warm ms", "GFLOP/s", "GB/s",
                "best peer", "its ms", "ratio");
  }
  const double first_call = each.check(each.sheaf);
  for (const Contestant& peer : each.peers) each.check(peer);

  Contestants contestants{each.sheaf};
  contestants.insert(contestants.end(), each.peers.begin(), each.peers.end());
  const std::vector<double> times = median_seconds(contestants);
  std::printf("%-40s %9.3f %9.4f %9.1f %7.1f", each.name.c_str(), first_call * 1e3, times[0] * 1e3,
              each.flops / times[0] * 1e-9, each.bytes / times[0] * 1e-9);
  if (!each.peers.empty()) {
    const auto best = std::min_element(times.begin() + 1, times.end());
    const Contestant& peer = contestants[best - times.begin()];
    std::printf("  %-24s %9.4f %6.2f%s", peer.name.c_str(), *best * 1e3, *best / times[0],
                each.counts ? "" : " (not in the mean)");
    if (peer.workspace() > 0) std::printf(" (its buffers: %.0f MB)", static_cast<double>(peer.workspace()) * 1e-6);
    if (each.counts) ratios_.push_back(*best / times[0]);
  }
  std::printf("%s\n", each.remark().c_str());
  std::fflush(stdout);
  for (std::size_t i = 0; i < times.size(); ++i) record(each, contestants[i].name, times[i]);
}

void Contest::record(const Case& each, const std::string& contestant, double seconds) {
  if (!csv_) return;
  csv_->write(joined(workload_, ',', std::quoted(each.name, '"', '"'), ',', contestant, ',', seconds, ',', each.flops,
                     ',', each.bytes, '\n'));
}

void Contest::end() {
  if (cases_ == 0) return;
  if (ratios_.empty()) {
    std::printf("%s: no case had a peer that counts\n", workload_.c_str());
    return;
  }
  double logarithms = 0;
  for (const double ratio : ratios_) logarithms += std::log(ratio);
  std::printf("%s: geometric mean %.2f, lowest %.2f, over %zu cases\n", workload_.c_str(),
              std::exp(logarithms / static_cast<double>(ratios_.size())), std::ranges::min(ratios_), ratios_.size());
}

void Contest::finish() {
  if (csv_) csv_->finish();
  files::finish_standard_output();
}

}  // namespace sheaf::bench
