#include "ops/fft/uniform.hpp"

#include <algorithm>

#include "ops/fft/operands.hpp"

namespace sheaf::fft {

void check_sizes(const FftAxes& axes) {
  Index elements = larger(axes.front().size, 1);
  for (std::size_t axis = 1; axis < axes.size(); ++axis) {
    require(axes[axis].size > 0, Fault::bad_size, "a size is 0");
    elements = checked_product(elements, axes[axis].size);
  }
}

bool works_in_place(const FftLayout& layout, const FftAxes& axes) {
  const FftSide in = FftSide::input(layout);
  const FftSide out = FftSide::output(layout);
  if (Footprint(in, axes).overlaps_itself()) return false;
  return std::ranges::all_of(axes, [&](const FftAxis& axis) {
    if (layout.domain != FftDomain::complex && &axis == &axes.back()) return axis.in_step == 1 && axis.out_step == 1;
    return axis.size <= 1 || axis.in_step * in.width() == axis.out_step * out.width();
  });
}

UniformPlan::UniformPlan(FftLayout layout, Precision precision, double scale) : precision_(precision), scale_(scale) {
  const auto footprints = [&](const FftAxes& axes) {
    return Footprints{{FftSide::input(layout), axes}, {FftSide::output(layout), axes}};
  };
  out_of_place_ = footprints(layout.out_of_place);
  in_place_ = footprints(layout.in_place);
  layout.inputs_overlap = out_of_place_.in.overlaps_itself();
  is_empty_ = (layout.in_place.empty() ? layout.out_of_place : layout.in_place).front().size == 0;
  plan_ = std::make_shared<const FftPlan>(std::move(layout));
  if (is_empty_) return;

  const runtime::Context context;
  if (precision == Precision::in_double) {
    context.run(PrepareFft<double>{plan_, &work_bytes_});
  } else {
    context.run(PrepareFft<float>{plan_, &work_bytes_});
  }
  work_area_ = Footprint::contiguous(static_cast<Index>(work_bytes_) / real_bytes());
}

void UniformPlan::execute(const runtime::Context& context, const Execution& execution) const {
  if (is_empty_) return;
  check_arrays(context, execution);
  precision_ == Precision::in_double ? run<double>(context, execution) : run<float>(context, execution);
}

template <class T>
void UniformPlan::run(const runtime::Context& context, const Execution& execution) const {
  const auto arrays = [](const std::array<Array, 2>& side) {
    return FftArrays<T>{static_cast<T*>(side[0].data), static_cast<T*>(side[1].data)};
  };
  context.run(Fft<T>{plan_, execution.sign, static_cast<T>(scale_), arrays(execution.in), arrays(execution.out),
                     execution.work_area.data});
}

void UniformPlan::check_arrays(const runtime::Context& context, const Execution& execution) const {
  const auto& [in, out] = execution.is_in_place ? in_place_ : out_of_place_;
  const bool spoils_input = layout().domain == FftDomain::complex_to_real;
  const std::array<Operand, 5> operands{{
      {execution.in[0].name, execution.in[0].data, in, spoils_input},
      {execution.in[1].name, execution.in[1].data, in, spoils_input},
      {execution.out[0].name, execution.out[0].data, out, true},
      {execution.out[1].name, execution.out[1].data, out, true},
      {execution.work_area.name, execution.work_area.data, work_area_, true},
  }};
  const std::array is_used{true, layout().in_is_planar, true, layout().out_is_planar,
                           execution.work_area.data != nullptr && work_bytes_ > 0};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (!is_used[i]) continue;
    check_operand(context, operands[i], real_bytes());
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      const bool is_same_array = execution.is_in_place && earlier < 2 && i == earlier + 2;
      if (is_used[earlier] && !is_same_array) check_apart(operands[earlier], operands[i], real_bytes());
    }
  }
}

}  // namespace sheaf::fft
