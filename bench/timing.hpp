// How calls are timed.
#pragma once

#include "peers.hpp"

namespace sheaf::bench {

/// Thread pools spin for a while after their work, and would take cores from the next contestant's.
void await_idle_threads();

double seconds_for(const Contestant& contestant);

/// The median of three calls in a row, for surveys with too many cases to take turns.
double brief_median_seconds(const Contestant& contestant);

/// A brief contest has three rounds instead of seven, and warms a slow call up only once.
enum class Patience { full, brief };

/// The contestants take turns, so that a change in the machine's load or clock hits all of them. A turn starts with
/// calls that are not timed, which leave the caches, threads and clocks as this contestant likes them.
std::vector<double> median_seconds(const Contestants& contestants, Patience patience = Patience::full);

}  // namespace sheaf::bench
