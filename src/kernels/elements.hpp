// Simple kernels, written once for both back ends.
//
// A problem is element-wise if it has extents() and an overload of element() here. The back end calls element() once
// for each index of the extents, in any order and concurrently, with consecutive rows on neighbouring lanes.
#pragma once

#include "core/problems/gemm.hpp"
#include "core/problems/sparse.hpp"

namespace sheaf::kernels {

template <class Problem>
concept ElementWise = requires(const Problem& problem) {
  problem.extents();
};

struct Position {
  Index row;
  Index column;
  Index member;
};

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

template <class T>
SHEAF_PORTABLE void element(const GatherValues<T>& problem, Position at) {
  const T value = problem.in[problem.origins[at.row]];
  problem.out[at.row] = problem.conjugated ? conjugate(value) : value;
}

SHEAF_PORTABLE void element(const EmptyRows& problem, Position at) { problem.row_starts[at.row] = problem.base; }

SHEAF_PORTABLE void element(const NarrowCount& problem, Position /*at*/) {
  *problem.out = *problem.total <= problem.limit ? static_cast<int>(*problem.total) : -1;
}

}  // namespace sheaf::kernels
