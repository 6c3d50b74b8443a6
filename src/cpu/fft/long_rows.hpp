// Transforms of one row at a time, for rows that are too long or too few to take a lane each.
#pragma once

#include <atomic>
#include <vector>

#include "cpu/fft/lines.hpp"

namespace sheaf::cpu::fft {

/// A complex row as a matrix: the transforms of its columns, twiddles, a transposition, and the columns again.
template <class T>
class FourStep {
 public:
  FourStep(Index size, Planner<T>& planner);

  /// Whether both sides of the matrix fill the lanes, and neither is too long for them.
  static bool suits(Index size);

  Index size() const { return first_.length * second_.length; }
  Index scratch_size() const { return second_.length * pitch_; }
  double cycles() const;

  void transform(const Request<T>& request, Complex<T>* scratch) const;

 private:
  LinePlan<T> first_;
  LinePlan<T> second_;
  Index pitch_;  ///< Of the transposed matrix.
  PassTwiddles<T> twiddles_;
};

/// Any length, real or complex. One that four steps do not suit becomes a longer convolution, as Bluestein showed.
template <class T>
class LongRows {
 public:
  LongRows(Index length, bool is_real, Planner<T>& planner);
  LongRows(const LongRows&) = delete;
  LongRows& operator=(const LongRows&) = delete;
  ~LongRows();

  void transform(const Request<T>& request, const Loops& loops) const;

 private:
  void transform_row(const Request<T>& request, Complex<T>* scratch) const;
  void transform_halved(const Request<T>& request, Complex<T>* staged, Complex<T>* scratch) const;
  void transform_odd(const Request<T>& request, Complex<T>* staged, Complex<T>* scratch) const;
  void transform_complex(const Request<T>& request, Complex<T>* scratch) const;

  Index length_;
  Index size_;  ///< Of the complex transform.
  Index staged_size_;
  FourStep<T> four_step_;
  std::vector<Complex<T>> untangling_;
  std::vector<Complex<T>> chirp_;
  std::vector<Complex<T>> chirp_spectrum_;
  mutable std::atomic<void*> spare_ =
      nullptr;  ///< The scratch memory of the last call, if it was too large for a thread to keep.
};

}  // namespace sheaf::cpu::fft
