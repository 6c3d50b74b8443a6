// A ragged transform gives each row a lane. The rows of latitudes of one length, such as a northern one and its
// southern twin, share bundles, so that few fields still fill the vectors.
#include <algorithm>
#include <functional>
#include <map>

#include "cpu/fft/axis_plan.hpp"
#include "cpu/fft/kernels.hpp"
#include "cpu/threads/parallel.hpp"

namespace sheaf::cpu {
namespace fft {
namespace {

template <class T>
struct LengthGroup {
  std::vector<Latitude> latitudes;
  AxisPlan<T> plan;
};

/// The longest come first. The plans do not depend on the number of fields, so neither do a row's bits.
template <class T>
std::vector<LengthGroup<T>> groups_of(const std::vector<Latitude>& latitudes) {
  std::map<Index, std::vector<Latitude>, std::greater<>> by_length;
  for (const Latitude& latitude : latitudes) by_length[latitude.length].push_back(latitude);
  Planner<T> planner;
  std::vector<LengthGroup<T>> groups;
  groups.reserve(by_length.size());
  for (auto& [length, alike] : by_length) {
    groups.push_back({std::move(alike), {{length, true, Bundle::capacity, false}, planner}});
  }
  return groups;
}

template <class T>
Request<T> request_of(const RaggedFft<T>& problem) {
  T* const in = const_cast<T*>(problem.in);  // It is only read.
  T* const out = problem.out;
  if (problem.is_inverse) return {FftDomain::complex_to_real, 1, 1, {in, in + 1, 2}, {out, nullptr, 1}};
  return {FftDomain::real_to_complex, -1, 1, {in, nullptr, 1}, {out, out + 1, 2}};
}

/// The bundles of one call, numbered through all groups.
template <class T>
class Bundles {
 public:
  Bundles(const std::vector<LengthGroup<T>>& groups, const RaggedFft<T>& problem)
      : groups_(groups), request_(request_of(problem)), fields_(problem.fields) {
    starts_.reserve(groups.size() + 1);
    starts_.push_back({0, 0});
    for (const LengthGroup<T>& group : groups) {
      const LinePlan<T>* plan = group.plan.in_lanes();
      const Index count = plan ? ceil_div(rows_of(group), kernel_.lanes) : 0;
      const Start last = starts_.back();
      starts_.push_back({last.bundle + count, last.cycles + (plan ? plan->cycles * static_cast<double>(count) : 0)});
    }
  }

  double cycles() const { return starts_.back().cycles; }

  /// The first bundle of a share, if all shares take equally long.
  Index start(int share, int team) const {
    if (share == team || cycles() == 0) return starts_.back().bundle;
    const double before = cycles() * share / team;
    const auto next = std::ranges::upper_bound(starts_, before, {}, &Start::cycles);
    const double part = (before - next[-1].cycles) / (next->cycles - next[-1].cycles);
    return next[-1].bundle + static_cast<Index>(part * static_cast<double>(next->bundle - next[-1].bundle));
  }

  void transform(Index index, bool has_next) const {
    Bundle bundle;
    if (has_next) {
      locate(index + 1, bundle);
      bundle.upcoming.in = request_.in.re + bundle.in[0];
    }
    const LinePlan<T>& plan = locate(index, bundle);
    std::copy_n(bundle.in.begin(), bundle.count, bundle.out.begin());
    if (request_.in.re != request_.out.re) bundle.upcoming.out = request_.out.re + bundle.out[0];
    bundle.upcoming.bytes = bundle.count * (plan.length + 2) * Index{sizeof(T)};
    kernel_.transform({&plan, request_}, bundle);
  }

 private:
  struct Start {
    Index bundle;
    double cycles;
  };

  Index rows_of(const LengthGroup<T>& group) const { return std::ssize(group.latitudes) * fields_; }

  /// Finds a bundle's rows, and returns their plan.
  const LinePlan<T>& locate(Index index, Bundle& bundle) const {
    const auto start = std::ranges::upper_bound(starts_, index, {}, &Start::bundle) - 1;
    const LengthGroup<T>& group = groups_[start - starts_.begin()];
    bundle.first = (index - start->bundle) * kernel_.lanes;
    bundle.count = smaller(kernel_.lanes, rows_of(group) - bundle.first);
    const Latitude* latitude = &group.latitudes[bundle.first / fields_];
    for (Index line = 0, field = bundle.first % fields_; line < bundle.count; ++line) {
      bundle.in[line] = fields_ * latitude->offset + field * latitude->pitch;
      if (++field == fields_) field = 0, ++latitude;
    }
    return *group.plan.in_lanes();
  }

  const std::vector<LengthGroup<T>>& groups_;
  Request<T> request_;
  Index fields_;
  BundleKernel<T> kernel_ = bundle_kernel<T>();
  std::vector<Start> starts_;
};

}  // namespace
}  // namespace fft

template <class T>
void run(const RaggedFft<T>& problem) {
  using namespace fft;
  const auto groups = problem.plan->schedule(0, [&] { return groups_of<T>(problem.plan->latitudes); });
  const Bundles<T> bundles(*groups, problem);
  const int team = team_for(bundles.cycles(), grain_cycles);
  parallel_queues(
      team, help_for(bundles.cycles(), grain_cycles, team), [&](int share) { return bundles.start(share, team); },
      [&](Index index, bool has_next) { bundles.transform(index, has_next); });

  for (const LengthGroup<T>& group : *groups) {
    if (group.plan.in_lanes() != nullptr) continue;
    for (const Latitude& latitude : group.latitudes) {
      Request<T> request = request_of(problem);
      request.in = request.in.from(problem.fields * latitude.offset);
      request.out = request.out.from(problem.fields * latitude.offset);
      group.plan.transform(request, one_loop({problem.fields, latitude.pitch, latitude.pitch}));
    }
  }
}
template void run(const RaggedFft<float>&);
template void run(const RaggedFft<double>&);

}  // namespace sheaf::cpu
