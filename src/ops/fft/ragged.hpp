// Real transforms of many lengths in one call: the fields on each latitude of a reduced grid.
#pragma once

#include "core/fft_plans.hpp"
#include "runtime/context.hpp"

namespace sheaf::fft {

/// Refuses a latitude that has no points, or no room for its modes. They are in the order of their offsets.
std::shared_ptr<const RaggedFftPlan> plan_ragged(std::vector<Latitude> latitudes);

/// There is at least one field. Refuses arrays that overlap without being the same.
template <class T>
void ragged(const runtime::Context& context, const RaggedFft<T>& problem);

}  // namespace sheaf::fft
