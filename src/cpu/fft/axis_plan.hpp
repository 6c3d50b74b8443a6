// The transforms along one axis, by either method.
#pragma once

#include <memory>

#include "cpu/fft/long_rows.hpp"

namespace sheaf::cpu::fft {

template <class T>
class AxisPlan {
 public:
  AxisPlan() = default;

  AxisPlan(Index length, bool is_real, bool takes_lanes, Planner<T>& planner) {
    if (takes_lanes) {
      lines_ = planner.line(length, is_real);
    } else {
      long_rows_ = std::make_unique<LongRows<T>>(length, is_real, planner);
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
