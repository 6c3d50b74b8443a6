// Uniform transforms go to cuFFT, apart from the real rows at which the ragged kernel is faster. A side that cuFFT
// cannot take goes through scratch memory: packed if its layout is the obstacle, and otherwise as it is, so that one
// plan of cuFFT's serves every execution.
#include <optional>

#include "cuda/device/device.hpp"
#include "cuda/fft/kernels.hpp"
#include "cuda/fft/relayout.hpp"
#include "cuda/tuning/fft_choice.hpp"
#include "cuda/vendor/cufft.hpp"

namespace sheaf::cuda {
namespace {

struct Schedule {
  bool packs_input = false;
  bool packs_output = false;
  std::optional<FftAxes> embedded;  ///< What cuFFT is told, unless the data is packed for each placement.
  std::unique_ptr<CufftPlan> vendor;
  std::shared_ptr<const RaggedFftPlan> latitude;  ///< In place of all that.
};

bool is_packed(const FftLayout& layout) {
  return !layout.in_is_planar && !layout.out_is_planar &&
         layout.out_of_place == packed(layout, layout.out_of_place, false) &&
         layout.in_place == packed(layout, layout.in_place, true);
}

bool is_one_latitude(const FftLayout& layout, const FftAxes& axes) {
  return layout.domain != FftDomain::complex && !layout.in_is_planar && !layout.out_is_planar && axes.size() == 2 &&
         axes[1].in_step == 1 && axes[1].out_step == 1;
}

template <class T>
Schedule make_schedule(const FftLayout& layout) {
  constexpr bool is_double = std::is_same_v<T, double>;
  Schedule schedule;
  FftAxes axes = layout.out_of_place.empty() ? layout.in_place : layout.out_of_place;
  const Gpu& gpu = Gpu::current();
  const Index length = axes.back().size;
  if (is_one_latitude(layout, axes) &&
      outruns_vendor(length, axes[0].size, 2 * sizeof(T), gpu, fft_table<T>(gpu.has_fast_fp64))) {
    schedule.latitude = std::make_shared<const RaggedFftPlan>(std::vector<Latitude>{{length, 0, length}});
    prepare<T>(*schedule.latitude);
    return schedule;
  }
  if (!is_packed(layout)) {
    const FftSide in = FftSide::input(layout);
    const FftSide out = FftSide::output(layout);
    schedule.packs_input = !cufft_takes(in, axes) || (layout.inputs_overlap && in.is_hermitian);
    schedule.packs_output = !cufft_takes(out, axes);
    if (schedule.packs_input) in.pack(axes, false);
    if (schedule.packs_output) out.pack(axes, false);
    schedule.embedded = axes;
  }
  schedule.vendor = std::make_unique<CufftPlan>(CufftPlan::Shape{layout.domain, is_double, axes, !schedule.embedded});
  return schedule;
}

template <class T>
std::shared_ptr<const Schedule> schedule_of(const FftPlan& plan) {
  return plan.schedule(0, [&] { return make_schedule<T>(plan.layout); });
}

/// cuFFT asks it of real data too.
template <class T>
bool is_aligned_like_complex(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % (2 * sizeof(T)) == 0;
}

/// One side's elements, somewhere.
template <class T>
struct Placed {
  FftSide side;
  const FftAxes& axes;
  FftArrays<T> arrays;

  Index reals() const { return side.span(axes) * side.width(); }

  typename Relayout<T>::Elements elements() const {
    T* const imaginary = side.is_real ? nullptr : side.is_planar ? arrays.imaginary : arrays.first + 1;
    typename Relayout<T>::Elements found{arrays.first, imaginary, {}};
    for (std::size_t i = 0; i < axes.size(); ++i) found.steps[i] = axes[axes.size() - 1 - i].*side.step * side.width();
    return found;
  }
};

template <class T>
void copy(const Placed<T>& from, const Placed<T>& to, T scale, Stream stream) {
  Relayout<T> problem{{1, 1, 1, 1}, from.elements(), to.elements(), scale};
  const std::size_t count = from.axes.size();
  for (std::size_t i = 0; i < count; ++i) problem.sizes[i] = from.side.extent(from.axes, count - 1 - i);
  run(problem, stream);
}

FftSide interleaved(FftSide side) {
  side.is_planar = false;
  return side;
}

}  // namespace

template <class T>
void run(const PrepareFft<T>& problem, Stream /*stream*/) {
  const auto schedule = schedule_of<T>(*problem.plan);
  *problem.work_bytes = schedule->vendor ? schedule->vendor->work_bytes() : 0;
}

template <class T>
void run(const Fft<T>& problem, Stream stream) {
  const auto schedule = schedule_of<T>(*problem.plan);
  const FftLayout& layout = problem.plan->layout;
  const bool in_place = problem.in.first == problem.out.first;
  const FftAxes& axes = in_place ? layout.in_place : layout.out_of_place;
  const Placed<T> in{FftSide::input(layout), axes, problem.in};
  const Placed<T> out{FftSide::output(layout), axes, problem.out};
  if (schedule->latitude) {
    const Index length = axes[1].size;
    run_padded<T>({schedule->latitude, out.side.is_real, axes[0].size, problem.in.first, problem.out.first},
                  {axes[0].in_step * in.side.width() - length, axes[0].out_step * out.side.width() - length}, stream);
    if (problem.scale != 1) copy(out, out, problem.scale, stream);
    return;
  }

  CufftPlan& vendor = *schedule->vendor;
  vendor.require_usable();
  streams().retain(stream, schedule);
  const FftAxes& vendor_axes = schedule->embedded ? *schedule->embedded : axes;
  Placed<T> from{interleaved(in.side), vendor_axes, problem.in};
  Placed<T> to{interleaved(out.side), vendor_axes, problem.out};

  // All the memory is taken before anything is written.
  std::optional<Scratch<T>> input;
  std::optional<Scratch<T>> output;
  std::optional<Scratch<char>> work_area;
  const bool stays_in_place = in_place && !schedule->packs_input && !schedule->packs_output;
  if (schedule->packs_input || !is_aligned_like_complex<T>(problem.in.first)) {
    from.arrays = {input.emplace(memory(), stream, larger(from.reals(), stays_in_place ? to.reals() : 0)).data()};
  }
  if (stays_in_place) {
    to.arrays = from.arrays;
  } else if (schedule->packs_output || !is_aligned_like_complex<T>(problem.out.first)) {
    to.arrays = {output.emplace(memory(), stream, to.reals()).data()};
  }
  if (vendor.work_bytes() > 0 &&
      (problem.work_area == nullptr || !is_aligned_like_complex<double>(problem.work_area))) {
    work_area.emplace(memory(), stream, static_cast<Index>(vendor.work_bytes()));
  }

  if (input) copy(in, from, T{1}, stream);
  vendor.queue(from.arrays.first, to.arrays.first, problem.sign, work_area ? work_area->data() : problem.work_area,
               stream);
  if (to.arrays.first != problem.out.first || problem.scale != 1) copy(to, out, problem.scale, stream);
}

template void run(const PrepareFft<float>&, Stream);
template void run(const PrepareFft<double>&, Stream);
template void run(const Fft<float>&, Stream);
template void run(const Fft<double>&, Stream);

}  // namespace sheaf::cuda
