// The element-wise steps of GEMM.
#pragma once

#include "core/problems/gemm.hpp"
#include "kernels/elements.hpp"

namespace sheaf::kernels {

template <class T>
SHEAF_PORTABLE void element(const AddTerms<T>& problem, Position at) {
  const Index size = problem.m * problem.n;
  const Index first = at.member * size + at.column * problem.m + at.row;
  const auto term = [&](Index index) { return problem.packed[first + index * problem.count * size]; };
  constexpr int in_flight = 16;  // There may be few elements and a thousand terms, so loads must overlap.
  T sum{};
  Index done = 0;
  for (; done + in_flight <= problem.terms; done += in_flight) {
    for (int i = 0; i < in_flight; ++i) sum += term(done + i);
  }
  for (; done < problem.terms; ++done) sum += term(done);
  update(problem.c.member(at.member)(at.row, at.column), sum, problem.beta.get());
}

template <class T>
SHEAF_PORTABLE void element(const ListSlices<T>& problem, Position at) {
  problem.addresses[at.column * problem.count + at.row] = problem.whole[at.row] + at.column * problem.slice_step;
}

}  // namespace sheaf::kernels
