// The only place where the CPU back end starts threads. Which thread takes which job never affects a result.
#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>

#include "core/base.hpp"
#include "cpu/backend.hpp"

namespace sheaf::cpu {

/// How many threads are worth waking for `work`, if each should have at least `grain` of it.
inline int team_for(double work, double grain) {
  return work < 2 * grain ? 1 : static_cast<int>(std::min<double>(threads(), work / grain));
}

/// Runs jobs 0 to `jobs` - 1, each on the first thread that is free. A thread that gets any calls `hire()` once, and
/// hands its jobs to the function that this returns, which may therefore hold the thread's working memory.
template <class Hire>
void parallel_workers(int team, Index jobs, Hire hire) {
  if (team <= 1 || jobs <= 1) {
    auto work = hire();
    for (Index job = 0; job < jobs; ++job) work(job);
    return;
  }
  std::atomic<Index> next = 0;
  std::exception_ptr failure;
#pragma omp parallel num_threads(team)
  try {
    if (Index job = next++; job < jobs) {
      auto work = hire();
      for (; job < jobs; job = next++) work(job);
    }
  } catch (...) {
    next = jobs;
#pragma omp critical(sheaf_failure)
    failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

template <class Work>
void parallel_jobs(int team, Index jobs, Work work) {
  parallel_workers(team, jobs, [&] { return std::ref(work); });
}

/// Calls `work(share)` for shares 0 to `team` - 1. A thread gets the same share in every call, so that data which a
/// program uses again and again stays in that thread's cache. `work` must not throw.
template <class Work>
void parallel_shares(int team, Work work) {
  if (team <= 1) return work(0);
#pragma omp parallel for num_threads(team) schedule(static, 1)
  for (int share = 0; share < team; ++share) work(share);
}

/// A few jobs for each thread even out cores of unequal speed, and keep each job's data contiguous.
inline constexpr Index jobs_per_thread = 4;

/// Calls `work(begin, end)` for ranges that cover 0 to `size`, with a thread for every `grain` at most.
template <class Work>
void parallel_ranges(Index size, Index grain, Work work) {
  const int team = team_for(static_cast<double>(size), static_cast<double>(grain));
  if (team == 1) return work(0, size);
  const Index piece = ceil_div(size, team * jobs_per_thread);
  parallel_jobs(team, ceil_div(size, piece), [&](Index job) { work(job * piece, std::min(size, (job + 1) * piece)); });
}

}  // namespace sheaf::cpu
