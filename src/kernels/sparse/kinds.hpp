// Two more kinds of kernel that are written once for both back ends, and the little that they share.
//
// A problem is line-wise if it has lines() and work(), and an overload of line(). The back end calls that for each
// line, in any order and concurrently. If the problem `shares_lines`, a GPU gives each line to several lanes.
//
// A problem sweeps if it has a Sweep, and an overload of step(). The back end calls that for each row and each of
// `columns`. A step calls `await(row)` before it reads what the step of another row wrote.
#pragma once

#include <atomic>

#include "core/csr.hpp"
#include "core/scalar.hpp"
#include "kernels/elements.hpp"

namespace sheaf::kernels {

template <class Problem>
concept LineWise = requires(const Problem& problem) {
  problem.lines();
};

template <class Problem>
concept Sweeping = requires(const Problem& problem) {
  problem.sweep;
};

template <class T>
SHEAF_PORTABLE void add_atomically(T& sum, T term) {
  if constexpr (is_complex<T>) {
    add_atomically(sum.re, term.re);
    add_atomically(sum.im, term.im);
  } else {
#ifdef __CUDA_ARCH__
    atomicAdd(&sum, term);
#else
    std::atomic_ref(sum).fetch_add(term, std::memory_order_relaxed);
#endif
  }
}

SHEAF_PORTABLE void lower_atomically(unsigned& least, Index candidate) {
  const auto value = static_cast<unsigned>(candidate);
#ifdef __CUDA_ARCH__
  if (value < *static_cast<volatile unsigned*>(&least)) atomicMin(&least, value);
#else
  const std::atomic_ref shared(least);
  for (unsigned seen = shared.load(std::memory_order_relaxed); value < seen;) {
    if (shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) break;
  }
#endif
}

SHEAF_PORTABLE void raise_atomically(int& most, Index candidate) {
  const auto value = static_cast<int>(candidate);
#ifdef __CUDA_ARCH__
  if (value > *static_cast<volatile int*>(&most)) atomicMax(&most, value);
#else
  const std::atomic_ref shared(most);
  for (int seen = shared.load(std::memory_order_relaxed); value > seen;) {
    if (shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) break;
  }
#endif
}

}  // namespace sheaf::kernels
