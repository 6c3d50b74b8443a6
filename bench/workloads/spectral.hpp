// The Legendre products, for the workload that times them together with the Fourier transform.
#pragma once

#include "workloads/workloads.hpp"

namespace sheaf::bench {

struct Resolution {
  int truncation;
  int fields;
  int ranks;   ///< One MPI rank of this many holds every so-manyth wavenumber.
  int id = 1;  ///< Under which Sheaf keeps its plans.
  bool is_symmetric = true;
};

template <class T>
void pose_legendre(Resolution resolution, bool is_inverse, const Visit& visit);

}  // namespace sheaf::bench
