// The problem that the solvers' workloads pose.
#pragma once

#include "peers.hpp"

namespace sheaf::bench {

enum class Solver { potrf, getrf, geqrf, syevd, gesvdj };

/// Square members that lie back to back in each array, and are overwritten. A symmetric one is its lower triangle.
/// Eigenvectors and singular vectors are wanted.
template <class T>
struct Decomposition {
  Solver solver;
  int n;
  int count;
  T* a;
  T* values;  ///< Or tau.
  int* pivots;
  T* u;
  T* v;  ///< Gets V or its transpose, as the library likes.
  int* info;

  Index size() const { return Index{n} * n; }
};

}  // namespace sheaf::bench
