// FFTW, with one thread for each job: a latitude of a ragged batch, or a block of a uniform one.
#include <fftw3.h>

#include <memory>
#include <stdexcept>

#include "peers/loops.hpp"

namespace sheaf::bench {
namespace {

/// The steps count the elements of each side.
using Axes = std::vector<fftw_iodim64>;

using Jobs = std::vector<std::function<void()>>;

struct Kind {
  Domain domain;
  bool is_inverse;
  unsigned flags;
};

/// Jobs of one kind. Those with the same sizes and alignment share a plan, so they must have the same steps.
template <class T>
class JobList {
 public:
  explicit JobList(Kind kind) : kind_(kind) {}

  /// Transforms along `dimensions`, one for each position on `loops`.
  void add(const Axes& dimensions, const Axes& loops, T* in, T* out) {
    const auto alignment_of = pick<T>(fftwf_alignment_of, fftw_alignment_of);
    auto& plan = plans_[{dimensions[0].n, loops[0].n, alignment_of(in), alignment_of(out)}];
    if (plan == nullptr) plan = {make(dimensions, loops, in, out), pick<T>(fftwf_destroy_plan, fftw_destroy_plan)};
    if (plan == nullptr) throw std::runtime_error("FFTW has no plan");
    jobs.emplace_back([=, domain = kind_.domain] {
      if (domain == Domain::complex) pick<T>(fftwf_execute_dft, fftw_execute_dft)(plan.get(), pairs(in), pairs(out));
      if (domain == Domain::real_to_complex)
        pick<T>(fftwf_execute_dft_r2c, fftw_execute_dft_r2c)(plan.get(), in, pairs(out));
      if (domain == Domain::complex_to_real)
        pick<T>(fftwf_execute_dft_c2r, fftw_execute_dft_c2r)(plan.get(), pairs(in), out);
    });
  }

  Jobs jobs;

 private:
  using Plan = std::conditional_t<std::is_same_v<T, float>, fftwf_plan, fftw_plan>;

  static auto pairs(T* data) { return reinterpret_cast<T(*)[2]>(data); }

  Plan make(const Axes& dimensions, const Axes& loops, T* in, T* out) const {
    const auto with = [&](auto planner, auto... arguments) {
      return planner(static_cast<int>(dimensions.size()), dimensions.data(), static_cast<int>(loops.size()),
                     loops.data(), arguments..., kind_.flags);
    };
    if (kind_.domain == Domain::real_to_complex)
      return with(pick<T>(fftwf_plan_guru64_dft_r2c, fftw_plan_guru64_dft_r2c), in, pairs(out));
    if (kind_.domain == Domain::complex_to_real)
      return with(pick<T>(fftwf_plan_guru64_dft_c2r, fftw_plan_guru64_dft_c2r), pairs(in), out);
    return with(pick<T>(fftwf_plan_guru64_dft, fftw_plan_guru64_dft), pairs(in), pairs(out),
                kind_.is_inverse ? FFTW_BACKWARD : FFTW_FORWARD);
  }

  Kind kind_;
  std::map<std::array<Index, 4>, std::shared_ptr<std::remove_pointer_t<Plan>>> plans_;
};

Contestants loops_over(const std::string& name, Jobs jobs, Calls calls) {
  const Index count = std::ssize(jobs);
  return parallel_loops(name, count, calls, [all = std::make_shared<Jobs>(std::move(jobs))](Index i) { (*all)[i](); });
}

template <class T>
Contestants ragged(const RaggedFourier<T>& x) {
  JobList<T> list({x.is_inverse ? Domain::complex_to_real : Domain::real_to_complex, x.is_inverse, FFTW_MEASURE});
  for (const auto [length, offset] : x.latitudes) {
    const int reals = length + 2;
    const fftw_iodim64 rows{x.fields, x.is_inverse ? reals / 2 : reals, x.is_inverse ? reals : reals / 2};
    list.add({{length, 1, 1}}, {rows}, x.in + offset, x.out + offset);
  }
  return loops_over("FFTW", list.jobs, Calls::uneven);
}

/// Enough points to dwarf the cost of handing a block to a thread, and few enough for its L2 cache.
constexpr Index block_points = 8192;

/// Cuts the first loop into blocks of at least `least` positions.
template <class T>
Jobs blocks(Kind kind, const Axes& dimensions, Axes loops, Index least, T* in, T* out) {
  const fftw_iodim64 cut = loops[0];
  Index points = loops.size() > 1 ? loops[1].n : 1;
  for (const fftw_iodim64& dimension : dimensions) points *= dimension.n;
  const Index step = std::max(least, block_points / points);
  JobList<T> list(kind);
  for (Index first = 0; first < cut.n; first += step) {
    loops[0].n = std::min(step, cut.n - first);
    list.add(dimensions, loops, in + first * cut.is * (kind.domain == Domain::real_to_complex ? 1 : 2),
             out + first * cut.os * (kind.domain == Domain::complex_to_real ? 1 : 2));
  }
  return list.jobs;
}

/// A single member of several dimensions is itself a batch: of slices, and of the columns through them.
template <class T>
Contestants in_blocks(const UniformFourier<T>& x, const std::string& name, unsigned flags) {
  const bool is_inverse = x.domain == Domain::complex_to_real;
  const Index row_modes = x.domain == Domain::complex ? x.sizes.back() : x.sizes.back() / 2 + 1;
  Axes axes{{x.sizes.back(), 1, 1}};
  Index points = x.sizes.back();
  Index modes = row_modes;
  for (Index d = std::ssize(x.sizes) - 2; d >= -1; --d) {
    const Index size = d < 0 ? x.count : x.sizes[d];
    axes.insert(axes.begin(), {size, is_inverse ? modes : points, is_inverse ? points : modes});
    points *= size;
    modes *= size;
  }
  const int cut = x.count == 1 && x.sizes.size() > 1 ? 1 : 0;
  Contestants slices = loops_over(
      name,
      blocks({x.domain, is_inverse, flags}, Axes(axes.begin() + cut + 1, axes.end()), {axes[cut]}, 1, x.in, x.out),
      Calls::alike);
  if (cut == 0) return slices;

  // The columns are transformed in place, and a thread takes whole cache lines of them.
  axes.back().n = row_modes;
  for (fftw_iodim64& axis : axes) axis.is = axis.os = is_inverse ? axis.is : axis.os;
  T* const data = is_inverse ? x.in : x.out;
  const Contestants columns =
      loops_over(name,
                 blocks({Domain::complex, is_inverse, flags}, {axes[1]}, Axes(axes.begin() + 2, axes.end()),
                        axes.size() == 3 ? 16 : 1, data, data),
                 Calls::alike);
  for (std::size_t i = 0; i < slices.size(); ++i) {
    slices[i].run = [first = (is_inverse ? columns[i] : slices[i]).run,
                     second = (is_inverse ? slices[i] : columns[i]).run] {
      first();
      second();
    };
  }
  return slices;
}

/// Measuring the longest transforms would take minutes, so it is cut short.
template <class T>
Contestants uniform(const UniformFourier<T>& x) {
  Contestants entered = in_blocks(x, "FFTW estimated", FFTW_ESTIMATE);
  pick<T>(fftwf_set_timelimit, fftw_set_timelimit)(2);
  std::ranges::move(in_blocks(x, "FFTW measured", FFTW_MEASURE), std::back_inserter(entered));
  pick<T>(fftwf_set_timelimit, fftw_set_timelimit)(FFTW_NO_TIMELIMIT);
  return entered;
}

const Peer<RaggedFourier<float>> ragged_float("cpu", ragged);
const Peer<RaggedFourier<double>> ragged_double("cpu", ragged);
const Peer<UniformFourier<float>> uniform_float("cpu", uniform);
const Peer<UniformFourier<double>> uniform_double("cpu", uniform);
const Description description("cpu", [] { return std::string(fftw_version); });

}  // namespace
}  // namespace sheaf::bench
