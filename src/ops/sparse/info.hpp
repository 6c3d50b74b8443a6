// What a rocsparse_mat_info holds. Each of hipSPARSE's infos for solvers, products and pruning is one too.
#pragma once

#include "ops/sparse/analysis.hpp"
#include "ops/sparse/product.hpp"

namespace sheaf::sparse {

/// The routines that keep an analysis. One info may serve them all, each with another matrix.
enum class Solver { csrsv, csrsm, csrilu0, csric0, bsrsv, bsrsm, bsrilu0, bsric0 };

class Info {
 public:
  ChosenTerms terms;
  PivotRules pivots;

  /// That routine's, which from now on is the one whose pivots are reported.
  Analysis& use(Solver solver) {
    std::optional<Analysis>& analysis = analyses_[static_cast<int>(solver)];
    last_ = solver;
    return analysis ? *analysis : analysis.emplace();
  }

  void clear(Solver solver) { analyses_[static_cast<int>(solver)].reset(); }

  /// Waits, and writes the first row that has such a pivot, or -1. Says whether there is one.
  bool report_pivot(const Context& context, Pivot kind, int* position) {
    return use(last_).report_pivot(context, kind, position);
  }

  void copy(const Info& source) {
    if (&source == this) return;
    for (std::size_t i = 0; i < analyses_.size(); ++i) {
      analyses_[i].reset();
      if (source.analyses_[i]) analyses_[i].emplace(source.analyses_[i]->copy());
    }
    terms = source.terms;
    pivots = source.pivots;
    last_ = source.last_;
  }

 private:
  std::array<std::optional<Analysis>, 8> analyses_;
  Solver last_ = Solver::csrsv;
};

}  // namespace sheaf::sparse
