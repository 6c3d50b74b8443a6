#include "ops/fft/ragged.hpp"

#include "ops/fft/operands.hpp"

namespace sheaf::fft {
namespace {

Index reals_of_modes(const Latitude& latitude) { return 2 * (latitude.length / 2 + 1); }

}  // namespace

std::shared_ptr<const RaggedFftPlan> plan_ragged(std::vector<Latitude> latitudes) {
  for (std::size_t i = 0; i < latitudes.size(); ++i) {
    const Latitude& latitude = latitudes[i];
    require(latitude.length > 0, Fault::bad_size, "latitude ", i + 1, " of ", latitudes.size(), " has ",
            latitude.length, " points, but needs at least one");
    require(latitude.pitch >= reals_of_modes(latitude), Fault::bad_size, "latitude ", i + 1, " of ", latitudes.size(),
            " has rows of ", latitude.pitch, " reals, but the modes of its ", latitude.length, " points need ",
            reals_of_modes(latitude));
  }
  return std::make_shared<const RaggedFftPlan>(std::move(latitudes));
}

template <class T>
void ragged(const runtime::Context& context, const RaggedFft<T>& problem) {
  const Latitude& last = problem.plan->latitudes.back();
  const Index last_row = checked_product(problem.fields, last.offset + last.pitch) - last.pitch;
  const Index start = problem.fields * problem.plan->latitudes.front().offset;
  const Footprint of_points = Footprint::contiguous(last_row + last.length - start);
  const Footprint of_modes = Footprint::contiguous(last_row + reals_of_modes(last) - start);
  const Operand points{"real", problem.is_inverse ? problem.out : problem.in, of_points, problem.is_inverse, start};
  const Operand modes{"modes", problem.is_inverse ? problem.in : problem.out, of_modes, !problem.is_inverse, start};
  check_operand(context, points, sizeof(T));
  check_operand(context, modes, sizeof(T));
  if (problem.in != problem.out) check_apart(points, modes, sizeof(T));
  context.run(problem);
}

template void ragged(const runtime::Context&, const RaggedFft<float>&);
template void ragged(const runtime::Context&, const RaggedFft<double>&);

}  // namespace sheaf::fft
