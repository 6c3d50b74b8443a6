// A uniform transform is one pass over the data for each dimension.
#include <algorithm>
#include <span>

#include "cpu/fft/axis_plan.hpp"
#include "cpu/fft/kernels.hpp"
#include "cpu/threads/parallel.hpp"

namespace sheaf::cpu {
namespace fft {
namespace {

/// The batch and three dimensions, of which the leading ones may have size 1. Their steps count reals.
using Axes = std::array<FftAxis, 4>;

Axes padded_axes(const FftLayout& layout, const FftAxes& given) {
  const bool in_has_pairs = !layout.in_is_planar && layout.domain != FftDomain::real_to_complex;
  const bool out_has_pairs = !layout.out_is_planar && layout.domain != FftDomain::complex_to_real;
  Axes axes{given.front(), no_loop, no_loop, no_loop};
  std::copy_backward(given.begin() + 1, given.end(), axes.end());
  for (FftAxis& axis : axes) {
    axis.in_step *= in_has_pairs ? 2 : 1;
    axis.out_step *= out_has_pairs ? 2 : 1;
  }
  return axes;
}

enum class Side { in, out };

template <class T>
struct Pass {
  int dimension;
  FftDomain domain;
  Side from;
  Side to;
  FftAxis along;
  Loops across;
  AxisPlan<T> plan;
};

/// The last dimension goes from one side to the other. The rest are transformed in place on the complex side, which
/// for a transform to real data is the input.
template <class T>
Pass<T> pass_along(int dimension, Axes axes, FftDomain domain, Planner<T>& planner) {
  Pass<T> pass{dimension, domain, Side::in, Side::out, {}, {}, {}};
  if (dimension < 3) {
    pass.domain = FftDomain::complex;
    pass.from = pass.to = domain == FftDomain::complex_to_real ? Side::in : Side::out;
    if (domain != FftDomain::complex) axes[3].size = axes[3].size / 2 + 1;
    for (FftAxis& axis : axes) axis.in_step = axis.out_step = pass.from == Side::in ? axis.in_step : axis.out_step;
  }
  pass.along = axes[dimension];
  for (int i = 0; i < 3; ++i) pass.across[i] = axes[i < dimension ? i : i + 1];
  const FftAxis inner = simplified(pass.across)[2];
  const bool has_columns = inner.size > 1 && inner.out_step < pass.along.out_step;
  pass.plan = {{pass.along.size, pass.domain != FftDomain::complex, count_of(pass.across), has_columns}, planner};
  return pass;
}

template <class T>
std::vector<Pass<T>> passes_of(const FftLayout& layout, const FftAxes& given, Planner<T>& planner) {
  std::vector<Pass<T>> passes;
  if (given.empty()) return passes;
  const Axes axes = padded_axes(layout, given);
  for (int dimension = 3; dimension > 0; --dimension) {
    if (dimension == 3 || axes[dimension].size > 1)
      passes.push_back(pass_along(dimension, axes, layout.domain, planner));
  }
  if (layout.domain == FftDomain::complex_to_real) std::ranges::reverse(passes);
  return passes;
}

template <class T>
struct Schedule {
  std::vector<Pass<T>> out_of_place;
  std::vector<Pass<T>> in_place;
};

template <class T>
auto schedule_of(const FftPlan& plan) {
  return plan.schedule(0, [&layout = plan.layout] {
    Planner<T> planner;
    return Schedule<T>{passes_of(layout, layout.out_of_place, planner), passes_of(layout, layout.in_place, planner)};
  });
}

template <class T>
void run_pass(const Fft<T>& problem, const Pass<T>& pass, const Loops& loops, Offsets start) {
  const FftLayout& layout = problem.plan->layout;
  const auto strided = [&](Side side, Index step) {
    const auto [first, imaginary] = side == Side::in ? problem.in : problem.out;
    const FftDomain is_real = side == Side::in ? FftDomain::real_to_complex : FftDomain::complex_to_real;
    const bool is_planar = side == Side::in ? layout.in_is_planar : layout.out_is_planar;
    return Strided<T>{first, layout.domain == is_real ? nullptr : is_planar ? imaginary : first + 1, step};
  };
  pass.plan.transform(
      {pass.domain, problem.sign, pass.dimension == 3 ? problem.scale : 1,
       strided(pass.from, pass.along.in_step).from(start.in), strided(pass.to, pass.along.out_step).from(start.out)},
      loops);
}

/// Runs the passes of the last two dimensions a slice at a time, while it is in the cache. Returns false if the slices
/// are too small to fill the lanes, or too few for the threads.
template <class T>
bool run_by_slices(const Fft<T>& problem, const Pass<T>& first, const Pass<T>& second) {
  const auto slices_of = [](const Pass<T>& pass) { return Loops{no_loop, pass.across[0], pass.across[1]}; };
  const Index slices = count_of(slices_of(first));
  const Index points = first.along.size * second.along.size;
  const double cycles = 4 * static_cast<double>(slices * points);
  const int team = team_for(cycles, grain_cycles);
  if (smaller(first.along.size, second.along.size) < least_slice_side || slices < jobs_per_thread * team) return false;
  parallel_ranges(slices, team, help_for(cycles, grain_cycles, team), [&](Index begin, Index end) {
    for (Index slice = begin; slice < end; ++slice) {
      for (const Pass<T>* pass : {&first, &second}) {
        run_pass(problem, *pass, one_loop(pass->across[2]), offsets_of(slices_of(*pass), slice));
      }
    }
  });
  return true;
}

}  // namespace
}  // namespace fft

template <class T>
void prepare(const PrepareFft<T>& problem) {
  fft::schedule_of<T>(*problem.plan);
  *problem.work_bytes = 0;
}
template void prepare(const PrepareFft<float>&);
template void prepare(const PrepareFft<double>&);

template <class T>
void run(const Fft<T>& problem) {
  const auto schedule = fft::schedule_of<T>(*problem.plan);
  const auto& passes = problem.in.first == problem.out.first ? schedule->in_place : schedule->out_of_place;
  for (auto pass = passes.begin(); pass != passes.end(); ++pass) {
    const bool begins_slices = pass + 1 != passes.end() && pass[0].dimension > 1 && pass[1].dimension > 1;
    if (begins_slices && run_by_slices(problem, pass[0], pass[1])) {
      ++pass;
    } else {
      run_pass(problem, *pass, pass->across, {});
    }
  }
}
template void run(const Fft<float>&);
template void run(const Fft<double>&);

}  // namespace sheaf::cpu
