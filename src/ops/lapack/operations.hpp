// The LAPACK operations. Their entry points have checked the options, sizes and pointers.
#pragma once

#include "runtime/context.hpp"

namespace sheaf::lapack {

using runtime::Context;

/// Null pivots mean that there are none, here and in getri.
template <class T>
void getrf(const Context& context, Index m, Index n, Matrices<T> a, Batch<int> pivots, int* info, Index count);

template <class T>
void getrs(const Context& context, Op op, Index n, Index nrhs, Matrices<const T> a, Batch<const int> pivots,
           Matrices<T> b, Index count);

template <class T>
void getri(const Context& context, Index n, Matrices<const T> a, Batch<const int> pivots, Matrices<T> c, int* info,
           Index count);

template <class T>
void geqrf(const Context& context, Index m, Index n, Matrices<T> a, Batch<T> tau, Index count);

template <class T>
struct Gels {
  Op op;
  Index m;
  Index n;
  Index nrhs;
  Matrices<T> a;
  Matrices<T> b;
  int* info;
  Index count;
};

template <class T>
void gels(const Context& context, Gels<T> problem);

/// info is the order of the first leading minor that is not positive, or 0. The factor is complete up to that minor.
template <class T>
void potrf(const Context& context, Triangle part, Index n, Matrices<T> a, int* info, Index count);

}  // namespace sheaf::lapack
