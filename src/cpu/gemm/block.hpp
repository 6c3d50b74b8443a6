// What one thread of a GEMM does at a time.
#pragma once

#include "core/problems/gemm.hpp"

namespace sheaf::cpu {

struct Span {
  Index first;
  Index size;
};

/// The same rectangle of C in each of a run of members.
struct Block {
  Span members;
  Span rows;
  Span columns;
};

/// One member's share of a block.
template <class T>
struct Product {
  Index m;
  Index n;
  Index k;
  T alpha;
  Matrix<const T> a;
  Matrix<const T> b;
  T beta;
  Matrix<T> c;
};

/// Computes a block of a problem whose scalars are values. An element's bits depend on the problem's m, n and k and on
/// the instruction set, never on the block that it falls into.
template <class T>
using BlockMultiplier = void (*)(const Gemm<T>& problem, const Block& block);

template <class T>
BlockMultiplier<T> block_multiplier();

template <>
BlockMultiplier<Complex<float>> block_multiplier();
template <>
BlockMultiplier<Complex<double>> block_multiplier();

}  // namespace sheaf::cpu
