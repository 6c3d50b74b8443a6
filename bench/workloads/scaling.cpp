// How Sheaf's time and memory on the CPU change with the number of threads, and with the size.
#include <malloc.h>
#include <omp.h>

#include <cstdio>
#include <future>

#include "device.hpp"
#include "timing.hpp"
#include "workloads/workloads.hpp"

namespace sheaf::bench {
namespace {

constexpr int factor = 10;

double allocated_megabytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) * 1e-6;
}

/// The most that the first call is seen to allocate. A new thread makes it, whose team has no buffers from other calls.
double first_call_megabytes(const Case& each) {
  await_idle_threads();  // The last such team has then freed its own.
  const double before = allocated_megabytes();
  auto at_end = std::async(std::launch::async, [&] {
    each.sheaf.run();
    return allocated_megabytes();
  });
  double most = before;
  while (at_end.wait_for(std::chrono::microseconds(200)) != std::future_status::ready) {
    most = std::max(most, allocated_megabytes());
  }
  return std::max(most, at_end.get()) - before;
}

Contestant on_one_thread(const Contestant& contestant) {
  return {contestant.name + " on one thread", [&contestant, threads = omp_get_max_threads()] {
            omp_set_num_threads(1);
            contestant.run();
            omp_set_num_threads(threads);
          }};
}

void compare(Contest& contest, const std::string& kind, const Case& usual, const Case& large) {
  const double usual_memory = first_call_megabytes(usual);
  const double large_memory = first_call_megabytes(large);
  const Contestant alone = on_one_thread(usual.sheaf);
  usual.check(usual.sheaf);
  usual.check(alone);
  large.check(large.sheaf);

  const std::vector<double> times = median_seconds({usual.sheaf, alone, large.sheaf});
  std::printf("%-10s %-32s %9.3f %16.2f %16.2f %9.1f %14.1f\n", kind.c_str(), usual.name.c_str(), times[0] * 1e3,
              times[1] / times[0], times[2] / times[0], usual_memory, large_memory);
  std::fflush(stdout);
  contest.record(usual, usual.sheaf.name, times[0]);
  contest.record(usual, alone.name, times[1]);
  contest.record(large, large.sheaf.name, times[2]);
}

void scaling(Contest& contest) {
  if (on_gpu()) throw std::runtime_error("the scaling workload is for the CPU: set SHEAF_BACKEND=cpu");
  std::printf("\n%-43s %9s %16s %16s %9s %14s\n", "scaling", "warm ms", "one thread, x", "tenfold size, x", "extra MB",
              "tenfold, MB");
  using Kind = std::pair<std::string, void (*)(int, const Visit&)>;
  for (const Kind& kind : {Kind{"legendre", scaled_legendre}, Kind{"gemm", scaled_gemm}, Kind{"asum", scaled_asum},
                           Kind{"stencil", scaled_stencil}, Kind{"graph", scaled_graph}}) {
    if (!contest.wants(kind.first)) continue;
    kind.second(1, [&](const Case& usual) {
      kind.second(factor, [&](const Case& large) { compare(contest, kind.first, usual, large); });
    });
  }
}

const Workload scaling_workload("scaling", scaling);

}  // namespace
}  // namespace sheaf::bench
