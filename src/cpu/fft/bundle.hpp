// One thread's transform of a few lines, one to a vector lane.
#pragma once

#include <array>

#include "core/fft_plans.hpp"
#include "cpu/fft/line_plan.hpp"
#include "cpu/fft/prefetcher.hpp"

namespace sheaf::cpu::fft {

/// Where the elements of a line are. Here and below, steps and offsets count reals.
template <class T>
struct Strided {
  T* re;
  T* im;  ///< Null for real data.
  Index step;

  Strided from(Index offset) const { return {re + offset, im == nullptr ? nullptr : im + offset, step}; }
  Strided every(Index elements) const { return {re, im, step * elements}; }
  /// Real data as complex numbers.
  Strided in_pairs() const { return {re, re + step, 2 * step}; }

  bool is_interleaved() const { return im == re + 1; }
  bool is_contiguous() const { return im == nullptr ? step == 1 : is_interleaved() && step == 2; }
};

template <class T>
Strided<T> interleaved(Complex<T>* data) {
  return {&data->re, &data->im, 2};
}

/// What is asked of each line.
template <class T>
struct Request {
  FftDomain domain;
  int sign;
  T scale;
  Strided<T> in;
  Strided<T> out;
};

/// The factors between the two passes of a long row. Output k of line j is multiplied by the root to the power j k,
/// which is the product of one for the vector's first line and one for the lane.
template <class T>
struct PassTwiddles {
  std::vector<Complex<T>> of_vectors;  ///< For each vector of lines, and each k.
  std::vector<T> of_lanes;             ///< A slot for each k.
};

template <class T>
struct Lines {
  const LinePlan<T>* plan;
  Request<T> request;
  const PassTwiddles<T>* twiddles = nullptr;
};

/// The lines that are in the buffer together. All are read before any is written.
struct Bundle {
  static constexpr Index capacity = 64;

  Index first;  ///< The number of the first line, which with twiddles is a multiple of the lanes.
  Index count;
  std::array<Index, capacity> in;
  std::array<Index, capacity> out;
  Upcoming upcoming;
};

template <class T>
struct BundleKernel {
  Index lanes;
  void (*transform)(const Lines<T>& lines, const Bundle& bundle);
};

/// For the chosen instruction set.
template <class T>
BundleKernel<T> bundle_kernel();

}  // namespace sheaf::cpu::fft
