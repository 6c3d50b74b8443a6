// The kernel for batches of products that are too small to fill a fragment. A block brings the operands of many
// members to shared memory, and each thread then computes one element of C at a time, so that every lane has work and
// neighbouring lanes touch neighbouring addresses, whatever the shape.
#pragma once

#include "cuda/device/copies.cuh"
#include "cuda/tuning/gemm_plans.hpp"

namespace sheaf::cuda {

/// Calls `visit` with the place of each of this thread's elements in a block's members, and with its address in each
/// plane. Members past `last` repeat that one.
template <int Planes, class T, class Visit>
__device__ void for_elements(const Matrices<T>& matrices, const Numbering& numbering, Index first, int members,
                             int last, Visit visit) {
  const auto with = [&](auto address) {
#pragma unroll 1
    for (int element = threadIdx.x; element < members * numbering.size(); element += blockDim.x) {
      const Numbering::Place place = numbering[element];
      const int offset = place.column * static_cast<int>(matrices.ld) + place.row;
      T* addresses[Planes];
#pragma unroll
      for (int plane = 0; plane < Planes; ++plane) {
        addresses[plane] = address(min(place.member + plane * members, last), offset);
      }
      visit(place, addresses);
    }
  };
  const Batch<T>& batch = matrices.batch;
  if (batch.pointers != nullptr) {
    with([&, pointers = batch.pointers + first](int member, int offset) {
      return pointers[member] + (batch.offset + offset);
    });
  } else {
    with([&, start = batch.first + first * batch.stride](int member, int offset) {
      return start + (member * static_cast<int>(batch.stride) + offset);
    });
  }
}

/// A thread serves the same element of `Planes` members, which share its index arithmetic.
template <class T, int Planes, int PlaneSize, int Threads>
__global__ void __launch_bounds__(Threads)
    gemm_thread_per_element(const __grid_constant__ Gemm<T> problem, const __grid_constant__ ElementPlan plan) {
  __shared__ T planes[Planes][PlaneSize];
  const T alpha = problem.alpha.get();
  const T beta = problem.beta.get();
  const Index first = Index{blockIdx.x} * Planes * plan.members;
  const auto last = static_cast<int>(min(Index{Planes} * plan.members, problem.count - first)) - 1;
  const int start_of_b = plan.members * plan.a.padded_size();

  const auto fetch = [&](const Matrices<const T>& matrices, const Numbering& numbering, int start) {
    for_elements<Planes>(matrices, numbering, first, plan.members, last, [&](auto place, const auto& from) {
      const int to = start + place.member * numbering.padded_size() + place.column * numbering.pitch() + place.row;
#pragma unroll
      for (int plane = 0; plane < Planes; ++plane) copy_async<sizeof(T)>(&planes[plane][to], from[plane]);
    });
  };
  if (alpha != 0) {
    fetch(problem.a, plan.a, 0);
    fetch(problem.b, plan.b, start_of_b);
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();

  const int k = alpha == 0 ? 0 : static_cast<int>(problem.k);
  const int a_along = problem.op_a == Op::none ? plan.a.pitch() : 1;
  const int a_down = problem.op_a == Op::none ? 1 : plan.a.pitch();
  const int b_along = problem.op_b == Op::none ? 1 : plan.b.pitch();
  const int b_across = problem.op_b == Op::none ? plan.b.pitch() : 1;
  for_elements<Planes>(problem.c, plan.c, first, plan.members, last, [&](auto place, const auto& c) {
    const T* a = &planes[0][place.member * plan.a.padded_size() + place.row * a_down];
    const T* b = &planes[0][start_of_b + place.member * plan.b.padded_size() + place.column * b_across];
    T sums[Planes] = {};
#pragma unroll 1
    for (int l = 0; l < k; ++l, a += a_along, b += b_along) {
#pragma unroll
      for (int plane = 0; plane < Planes; ++plane) sums[plane] += a[plane * PlaneSize] * b[plane * PlaneSize];
    }
    T old[Planes] = {};
    if (beta != 0) {
#pragma unroll
      for (int plane = 0; plane < Planes; ++plane) old[plane] = beta * *c[plane];
    }
#pragma unroll
    for (int plane = 0; plane < Planes; ++plane) {
      if (place.member + plane * plan.members <= last) *c[plane] = alpha * sums[plane] + old[plane];
    }
  });
}

}  // namespace sheaf::cuda
