// A batch of transforms of one shape, as hipFFT and rocFFT plan them.
#pragma once

#include <array>
#include <memory>

#include "ops/fft/footprint.hpp"
#include "runtime/context.hpp"

namespace sheaf::fft {

enum class Precision { in_float, in_double };

/// Refuses sizes that no transform has. They are known not to be negative, and the batch may be empty.
void check_sizes(const FftAxes& axes);

/// Whether each row of the output starts where that row of the input does, and the two take turns in one place.
bool works_in_place(const FftLayout& layout, const FftAxes& axes);

struct Array {
  const char* name = nullptr;
  void* data = nullptr;
};

struct Execution {
  int sign;  ///< Of the exponent.
  bool is_in_place;
  /// The second of each is for the imaginary parts of planar data.
  std::array<Array, 2> in;
  std::array<Array, 2> out;
  Array work_area;  ///< It may be null.
};

/// Any thread may execute it, and queued work does not need it to last.
class UniformPlan {
 public:
  /// The layout's sizes have been checked, and its outputs do not overlap.
  UniformPlan(FftLayout layout, Precision precision, double scale);

  const FftLayout& layout() const { return plan_->layout; }
  Precision precision() const { return precision_; }
  double scale() const { return scale_; }
  std::size_t work_bytes() const { return work_bytes_; }
  bool is_empty() const { return is_empty_; }

  /// For a placement that the layout has.
  void execute(const runtime::Context& context, const Execution& execution) const;

 private:
  struct Footprints {
    Footprint in;
    Footprint out;
  };

  template <class T>
  void run(const runtime::Context& context, const Execution& execution) const;
  void check_arrays(const runtime::Context& context, const Execution& execution) const;
  Index real_bytes() const { return precision_ == Precision::in_double ? sizeof(double) : sizeof(float); }

  std::shared_ptr<const FftPlan> plan_;
  Precision precision_;
  double scale_;
  bool is_empty_;
  std::size_t work_bytes_ = 0;
  Footprints out_of_place_;
  Footprints in_place_;
  Footprint work_area_;
};

}  // namespace sheaf::fft
