// The CPU's sparse kernels.
#pragma once

#include "kernels/sparse/elements.hpp"

namespace sheaf::cpu {

void run(const CountProduct& problem);
template <class T>
void run(const FillProduct<T>& problem);
void run(const TransposePattern& problem);

}  // namespace sheaf::cpu
