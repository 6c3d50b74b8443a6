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
  T sum{};
  for (Index term = 0; term < problem.terms; ++term) sum += problem.packed[first + term * problem.count * size];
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
