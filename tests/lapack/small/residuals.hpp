// Judges results by their residuals and their orthogonality.
#pragma once

#include "job.hpp"

namespace sheaf::test::small {

/// The test fails unless that member of a job that has run is right.
void expect_right(const Job& job, Index member);

/// Runs the routine on the matrices, all of which it must get right. Values that come without all their vectors are
/// held against those of a call that gives them.
void expect_right(const Routine& routine, const Settings& settings, const std::vector<Matrix>& matrices);

}  // namespace sheaf::test::small
