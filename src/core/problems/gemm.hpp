// The problems of the GEMM family.
#pragma once

#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include "core/scalar.hpp"
#include "core/schedule_cache.hpp"
#include "core/views.hpp"

namespace sheaf {

/// C = alpha op(A) op(B) + beta C for each member. A kernel sees positive sizes only.
/// It must not read C when beta is zero, nor A and B when alpha is. Complex scalars reach it only if they are real and
/// on the host.
template <class T>
struct Gemm {
  Op op_a;
  Op op_b;
  Index m;
  Index n;
  Index k;
  Scalar<T> alpha;
  Matrices<const T> a;
  Matrices<const T> b;
  Scalar<T> beta;
  Matrices<T> c;
  Index count;

  auto batches() { return std::tie(a.batch, b.batch, c.batch); }
};

/// A kernel treats a real Gemm whose m and n are at most this as a reduction over k, and spreads that over the device
/// itself.
inline constexpr int thin_side = 4;

/// C = (the sum of `terms` packed m by n matrices) + beta C for each member. With no terms it scales C.
template <class T>
struct AddTerms {
  Index m;
  Index n;
  Index terms;
  const T* packed;  ///< Term t of member i starts at (t * count + i) * m * n.
  Scalar<T> beta;
  Matrices<T> c;
  Index count;

  auto batches() { return std::tie(c.batch); }
  Extents extents() const { return {m, n, count}; }
};

/// Lists the addresses of `slices` equal slices of each member: entry s * count + i is slice s of member i.
template <class T>
struct ListSlices {
  Batch<const T> whole;
  Index slice_step;
  Index slices;
  const T** addresses;
  Index count;

  auto batches() { return std::tie(whole); }
  Extents extents() const { return {count, slices, 1}; }
};

/// One product of a ragged batch. Its offsets count elements from its member of the batch's operands.
struct GemmGroup {
  Index m;
  Index n;
  Index k;
  Index offset_a;
  Index lda;
  Index offset_b;
  Index ldb;
  Index offset_c;
  Index ldc;
  Index member = 0;

  bool is_empty() const { return m == 0 || n == 0 || k == 0; }
  bool operator==(const GemmGroup&) const = default;
};

/// The groups of a ragged batch, none of them empty, with the schedule that the back end made for them. It holds no
/// address of an operand, so it serves every call with this shape.
class GroupedPlan : public ScheduleCache {
 public:
  GroupedPlan(Op a, Op b, std::vector<GemmGroup> list) : op_a(a), op_b(b), groups(std::move(list)) {}

  const Op op_a;
  const Op op_b;
  const std::vector<GemmGroup> groups;
};

/// Gemm for each group of a plan that has at least one. A plan serves one element type.
template <class T>
struct RaggedGemm {
  std::shared_ptr<const GroupedPlan> plan;
  T alpha;
  Batch<const T> a;
  Batch<const T> b;
  T beta;
  Batch<T> c;
  Index count;

  auto batches() { return std::tie(a, b, c); }
};

/// A RaggedGemm as ecTrans states it, with one array for each operand.
template <class T>
struct GroupedGemm {
  std::shared_ptr<const GroupedPlan> plan;
  T alpha;
  const T* a;
  const T* b;
  T beta;
  T* c;
};

}  // namespace sheaf
