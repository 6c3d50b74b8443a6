// What the eigenproblems and the singular value decompositions share.
#pragma once

#include "ops/lapack/operations.hpp"
#include "ops/lapack/steps.hpp"

namespace sheaf::lapack {

/// Keeps matrices that are not finite, or are near an end of the range, from a vendor and from LAPACK.
template <class T>
class Normalised {
 public:
  using R = Real<T>;

  /// `to` gets the matrices at a harmless scale, and zeros for those that are not finite. It may be `from`.
  Normalised(const Context& context, Matrices<const T> from, Stored<T> to, int* info, Index count)
      : context_(context), sizes_(context.scratch<R>((1 + to.layout.columns) * count)), info_(info), count_(count) {
    const Index n = to.layout.columns;
    Layout given = to.layout;
    given.step = from.ld;
    R* const of_columns = sizes_.data() + count;
    context.run(MeasureColumns<T>{{from.batch, given}, of_columns, count});
    context.run(MeasureColumns<R>{{strided<const R>(of_columns), Layout::general(n, count, n)}, sizes_.data(), 1});
    context.run(Normalise<T>{false, from, to, sizes(), info, count});
  }

  /// Gives n values of each member their scale, or else NaN and an info of 1.
  void restore(Batch<R> values, Index n) const {
    const Matrices<R> row{values, 1};
    context_.run(Normalise<R>{true, row.read_only(), whole(row, 1, n), sizes(), info_, count_});
  }

 private:
  Vectors<const R> sizes() const { return {strided<const R>(sizes_.data(), 1), 0}; }

  const Context& context_;
  Scratch<R> sizes_;
  int* info_;
  Index count_;
};

/// Copies a subset of each member's n values, and of the vectors that go with them.
template <class R>
class Selector {
 public:
  Selector(const Context& context, const Subset& subset, bool is_falling, Index n, const Temporary<R>& all,
           Batch<R> values, const int* info, Index count)
      : context_(context),
        storage_(context.scratch<int>(2 * count)),
        lengths_(subset.lengths != nullptr ? subset.lengths : storage_.data() + count),
        most_(subset.selection.end - subset.selection.first),
        count_(count) {
    context.run(FindSelection<R>{subset.selection, is_falling, n, all.data(), info, storage_.data(), lengths_, count});
    gather<R>(1, {all->batch, 1}, Op::none, {values, 1});
    if (subset.failed) context.run(CopyIntegers{n, {}, {subset.failed.first, subset.failed.stride}, count});
  }

  template <class T>
  void gather(Index rows, Matrices<T> from, Op op, Matrices<T> to) const {
    if (most_ == 0) return;
    context_.run(GatherColumns<T>{rows, most_, from.read_only(), storage_.data(), lengths_, op, to, count_});
  }

 private:
  const Context& context_;
  Scratch<int> storage_;
  int* lengths_;
  Index most_;
  Index count_;
};

inline void select_nothing(const Context& context, const Subset& subset, int* info, Index count) {
  clear(context, info, count);
  clear(context, subset.lengths, count);
}

}  // namespace sheaf::lapack
