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

/// Calls `work(job, next)`, where `next` is the job that the same thread will have afterwards, or else at least `jobs`.
/// The last jobs are not promised ahead, so that they still go to the first thread that is free.
template <class Work>
void parallel_jobs_with_next(int team, Index jobs, Work work) {
  std::atomic<Index> taken = 0;
  parallel_jobs(team, std::min<Index>(team, jobs), [&](Index /*thread*/) {
    for (Index job = taken++; job < jobs;) {
      const bool promises = jobs - job > 4 * (team - 1) && job >= team - 1;
      const Index next = promises ? taken++ : jobs;
      work(job, next);
      job = promises ? next : taken++;
    }
  });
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
  const Index jobs = std::min(size, team * jobs_per_thread);
  const auto start = [&](Index job) { return job * (size / jobs) + std::min(job, size % jobs); };
  parallel_jobs(team, jobs, [&](Index job) { work(start(job), start(job + 1)); });
}

/// The same for `count` lines of the given length, end to end. Calls `work(line, begin, end)` for each part of a line.
template <class Work>
void parallel_parts(Index count, Index length, Index grain, Work work) {
  parallel_ranges(count * length, grain, [&](Index first, Index last) {
    for (Index line = first / length; line * length < last; ++line) {
      work(line, larger(0, first - line * length), smaller(length, last - line * length));
    }
  });
}

}  // namespace sheaf::cpu
