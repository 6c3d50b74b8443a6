// The problems of the Fourier transform. None is normalised.
#pragma once

#include <memory>

#include "core/base.hpp"
#include "core/kernel_table.hpp"

namespace sheaf {

class FftPlan;
class RaggedFftPlan;

/// Makes the back end's schedule for a plan now, so that executions neither allocate nor wait. Nothing is queued.
template <class T>
struct PrepareFft {
  std::shared_ptr<const FftPlan> plan;
  std::size_t* work_bytes;  ///< On the host. It receives the size of the work area that an execution can use.
};

/// Real or interleaved data has one array, and planar data two.
template <class T>
struct FftArrays {
  T* first;
  T* imaginary = nullptr;
};

/// The transforms of a prepared plan, times `scale`. They are in place if the two sides start at one address.
template <class T>
struct Fft {
  std::shared_ptr<const FftPlan> plan;
  int sign;  ///< Of the exponent. It is -1 from real data, and 1 to real data.
  T scale;
  FftArrays<T> in;
  FftArrays<T> out;
  void* work_area;  ///< The caller's, or null.
};

/// `fields` real transforms for each latitude of a plan, to modes or from them. `in` is `out`, or is apart from it and
/// is kept. The inverse ignores the imaginary parts of the first and the Nyquist mode. Nothing is written beyond a
/// row's points or modes, and no row's result depends on another row.
template <class T>
struct RaggedFft {
  std::shared_ptr<const RaggedFftPlan> plan;
  bool is_inverse;
  Index fields;
  const T* in;
  T* out;
};

using FftKernels = RealKernels<PrepareFft, Fft, RaggedFft>;

}  // namespace sheaf
