// The transforms along one axis, by whichever method suits them.
#pragma once

#include <memory>

#include "cpu/fft/long_rows.hpp"
#include "cpu/tuning/fft_tables.hpp"

namespace sheaf::cpu::fft {

struct AxisShape {
  Index length;
  bool is_real;
  Index lines;
  bool has_columns;  ///< Whether neighbouring lines are closer together than a line's elements.
};

/// The choice depends on the shape and the instruction set alone, and so do the bits.
template <class T>
bool takes_lanes(const AxisShape& shape) {
  const Index lanes = bundle_kernel<T>().lanes;
  const Index size = shape.is_real && shape.length % 2 == 0 ? shape.length / 2 : shape.length;
  if (size > longest_in_lanes) return false;
  const bool fits = shape.has_columns || size * 2 * lanes * Index{sizeof(T)} <= bundle_bytes;
  return (fits && 2 * shape.lines > lanes) || !FourStep<T>::suits(size);
}

template <class T>
class AxisPlan {
 public:
  AxisPlan() = default;

  AxisPlan(const AxisShape& shape, Planner<T>& planner) {
    if (takes_lanes<T>(shape)) {
      lines_ = planner.line(shape.length, shape.is_real);
    } else {
      long_rows_ = std::make_unique<LongRows<T>>(shape.length, shape.is_real, planner);
    }
  }

  /// Null if the lines do not take a lane each.
  const LinePlan<T>* in_lanes() const { return long_rows_ ? nullptr : &lines_; }

  void transform(const Request<T>& request, const Loops& loops) const {
    if (long_rows_) return long_rows_->transform(request, simplified(loops));
    transform_lines<T>({&lines_, request}, simplified(loops));
  }

 private:
  LinePlan<T> lines_{};
  std::unique_ptr<const LongRows<T>> long_rows_;
};

}  // namespace sheaf::cpu::fft
