// A uniform transform is one pass over the data for each dimension.
#include <algorithm>
#include <memory>

#include "core/fft_sides.hpp"
#include "cpu/fft/axis_plan.hpp"
#include "cpu/fft/kernels.hpp"
#include "cpu/threads/parallel.hpp"

namespace sheaf::cpu {
namespace fft {
namespace {

/// The arrays that a pass can read and write. A copy of the modes is needed only to spare an input that overlaps
/// itself.
enum Array { input, output, copy };

/// For the batch and three dimensions, of which the leading ones may have size 1.
using PerAxis = std::array<Index, 4>;

struct Geometry {
  FftDomain domain;
  PerAxis sizes{1, 1, 1, 1};
  std::array<PerAxis, 3> steps{};  ///< Of each array, in reals.
};

Geometry geometry_of(const FftLayout& layout, const FftAxes& axes) {
  FftAxes packed_axes = axes;
  FftSide::input(layout).pack(packed_axes, false);
  Geometry geometry{layout.domain};
  for (std::size_t given = 0; given < axes.size(); ++given) {
    if (axes[given].size == 1) continue;
    const std::size_t axis = given == 0 ? 0 : given + 4 - axes.size();
    geometry.sizes[axis] = axes[given].size;
    geometry.steps[input][axis] = axes[given].in_step * FftSide::input(layout).width();
    geometry.steps[output][axis] = axes[given].out_step * FftSide::output(layout).width();
    geometry.steps[copy][axis] = packed_axes[given].in_step * 2;
  }
  return geometry;
}

template <class T>
struct Pass {
  int dimension;
  FftDomain domain;
  Array from;
  Array to;
  FftAxis along{};
  Loops across{};
  AxisPlan<T> plan{};
};

template <class T>
Pass<T> pass_along(int dimension, Array from, Array to, Geometry geometry, Planner<T>& planner) {
  Pass<T> pass{dimension, dimension == 3 ? geometry.domain : FftDomain::complex, from, to};
  if (pass.domain != geometry.domain) geometry.sizes[3] = geometry.sizes[3] / 2 + 1;
  const auto axis = [&](int i) { return FftAxis{geometry.sizes[i], geometry.steps[from][i], geometry.steps[to][i]}; };
  pass.along = axis(dimension);
  for (int i = 0; i < 3; ++i) pass.across[i] = axis(i < dimension ? i : i + 1);
  const FftAxis inner = simplified(pass.across)[2];
  const bool has_columns = inner.size > 1 && inner.out_step < pass.along.out_step;
  pass.plan = {{pass.along.size, pass.domain != FftDomain::complex, count_of(pass.across), has_columns}, planner};
  return pass;
}

/// The last dimension goes from one side to the other. The rest are transformed in place on the complex side, which
/// for a transform to real data is the input.
template <class T>
std::vector<Pass<T>> passes_of(const FftLayout& layout, const FftAxes& axes, bool inputs_overlap, Planner<T>& planner) {
  std::vector<Pass<T>> passes;
  if (axes.empty()) return passes;
  const Geometry geometry = geometry_of(layout, axes);
  const bool to_real = layout.domain == FftDomain::complex_to_real;
  for (const int dimension : to_real ? std::array{1, 2, 3} : std::array{3, 2, 1}) {
    if (dimension < 3 && geometry.sizes[dimension] == 1) continue;
    const Array from = passes.empty() ? input : passes.back().to;
    const Array to = !to_real || dimension == 3 ? output : inputs_overlap ? copy : input;
    passes.push_back(pass_along(dimension, from, to, geometry, planner));
  }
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
    return Schedule<T>{passes_of(layout, layout.out_of_place, layout.inputs_overlap, planner),
                       passes_of(layout, layout.in_place, false, planner)};
  });
}

template <class T>
class Execution {
 public:
  Execution(const Fft<T>& problem, const Pass<T>& first) : sign_(problem.sign), scale_(problem.scale) {
    const auto parts = [](const FftSide& side, const FftArrays<T>& arrays) {
      return Strided<T>{arrays.first, side.is_real ? nullptr : side.is_planar ? arrays.imaginary : arrays.first + 1, 0};
    };
    arrays_[input] = parts(FftSide::input(problem.plan->layout), problem.in);
    arrays_[output] = parts(FftSide::output(problem.plan->layout), problem.out);
    if (first.to != copy) return;
    copy_ = std::make_unique_for_overwrite<Complex<T>[]>(first.along.size * count_of(first.across));
    arrays_[copy] = interleaved(copy_.get());
  }

  void run(const Pass<T>& pass, const Loops& loops, Offsets start = {}) const {
    Request<T> request{pass.domain, sign_, pass.dimension == 3 ? scale_ : 1, arrays_[pass.from].from(start.in),
                       arrays_[pass.to].from(start.out)};
    request.in.step = pass.along.in_step;
    request.out.step = pass.along.out_step;
    pass.plan.transform(request, loops);
  }

  /// Runs the passes of the last two dimensions a slice at a time, while it is in the cache. Returns false if the
  /// slices are too small to fill the lanes, or too few for the threads.
  bool run_by_slices(const Pass<T>& first, const Pass<T>& second) const {
    const auto slices_of = [](const Pass<T>& pass) { return Loops{no_loop, pass.across[0], pass.across[1]}; };
    const Index slices = count_of(slices_of(first));
    const double cycles = slice_cost * static_cast<double>(slices * first.along.size * second.along.size);
    const int team = team_for(cycles, grain_cycles);
    if (smaller(first.along.size, second.along.size) < least_slice_side || slices < jobs_per_thread * team)
      return false;
    parallel_ranges(slices, team, help_for(cycles, grain_cycles, team), [&](Index begin, Index end) {
      for (Index slice = begin; slice < end; ++slice) {
        for (const Pass<T>* pass : {&first, &second})
          run(*pass, one_loop(pass->across[2]), offsets_of(slices_of(*pass), slice));
      }
    });
    return true;
  }

 private:
  int sign_;
  T scale_;
  std::array<Strided<T>, 3> arrays_{};
  std::unique_ptr<Complex<T>[]> copy_;
};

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
  const fft::Execution<T> execution(problem, passes.front());
  for (auto pass = passes.begin(); pass != passes.end(); ++pass) {
    const bool begins_slices = pass + 1 != passes.end() && pass[0].dimension > 1 && pass[1].dimension > 1;
    if (begins_slices && execution.run_by_slices(pass[0], pass[1])) {
      ++pass;
    } else {
      execution.run(*pass, pass->across);
    }
  }
}
template void run(const Fft<float>&);
template void run(const Fft<double>&);

}  // namespace sheaf::cpu
