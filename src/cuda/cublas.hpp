// Hands large problems to cuBLAS, if the machine has it.
#pragma once

#include "core/problems/offers.hpp"

namespace sheaf::cuda {

extern const Vendor cublas_offers;

}  // namespace sheaf::cuda
