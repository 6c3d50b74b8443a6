// Triangular solves and incomplete factorisations, with what they know about a matrix.
#pragma once

#include <array>
#include <optional>

#include "ops/sparse/compressed.hpp"

namespace sheaf::sparse {

/// What a factorisation does about small pivots.
struct PivotRules {
  struct Boost {
    ValueType type;
    Scalar<double> tolerance;
    Scalar<float> float_tolerance;
    const void* address;  ///< In device pointer mode. Otherwise the value is kept here.
    Complex<double> value;
  };

  std::optional<Boost> boost;
  double singular_tolerance = 0;

  /// `value` is null to turn the boost off.
  void set_boost(const Context& context, Values tolerance, Values value);
};

/// A singular pivot is zero or within the tolerance.
enum class Pivot { zero, singular };

/// What a solver or a factorisation keeps in its info. A matrix of blocks is expanded to CSR in each call. It depends
/// on the pattern alone, so the values may change between the analysis and its uses. A use that finds no analysis makes
/// it.
///
/// Analyses of the same arrays that follow each other directly, such as those of L and its transpose, are of one
/// matrix. Any other analysis may be of a new one, so the earlier schedules are made again at their next use.
class Analysis {
 public:
  void analyse_solve(const Context& context, Op op, const SparseMatrix& a);
  void analyse_factorisation(const Context& context, const SparseMatrix& a);

  /// op(A) X = alpha op(B), for the triangle that A's properties name. X may be op(B). If `reports_pivots`, the caller
  /// can learn of a zero pivot, which then leaves such an X as it was.
  void solve(const Context& context, Op op_a, Op op_b, const void* alpha, const SparseMatrix& given,
             const DenseMatrix& b, const DenseMatrix& x, ValueType type, bool reports_pivots = true);
  void incomplete_lu(const Context& context, const SparseMatrix& a, const PivotRules& rules);
  void incomplete_cholesky(const Context& context, const SparseMatrix& a, const PivotRules& rules);

  /// Waits for the last analysis or use, and writes the first row of entries or blocks with such a pivot, or -1. Says
  /// whether there is one.
  bool report_pivot(const Context& context, Pivot kind, int* position) const;
  bool has_zero_pivot(const Context& context) const { return first_pivot(context, Pivot::zero) >= 0; }

  /// It shares the schedules, which never change, and has a report of its own.
  Analysis copy() const;

 private:
  /// One triangle, transposed or not.
  struct Schedule {
    Storage storage;
    Compressed matrix;
    Sweep sweep{};  ///< What the analysis has found.
    unsigned unsorted_row = SweepReport::none;
    bool was_requested = false;  ///< By an analysis, and not just by a use.
    bool is_current = true;
  };

  /// The caller's matrix as entries.
  SparseMatrix entries(const Context& context, Storage& storage, const SparseMatrix& a, bool with_values);
  int first_pivot(const Context& context, Pivot kind) const;
  std::optional<Schedule>& slot(Op op, Triangle triangle);
  void forget_if_reset();
  /// Null for an empty matrix.
  Schedule* request(const Context& context, Op op, const SparseMatrix& given, const Descriptor& triangle);
  Schedule& schedule_for_use(const Context& context, Op op, const SparseMatrix& a, const Descriptor& triangle);
  Schedule& analyse(const Context& context, Op op, const SparseMatrix& a, const Descriptor& triangle);
  void require_sorted(const Schedule* schedule) const;
  SweepReport* report() const { return static_cast<SweepReport*>(report_.data()); }
  Sweep begin_sweep(const Context& context, const Schedule& schedule, Op op, const SparseMatrix& a,
                    const Descriptor& triangle);
  void end_sweep(const Context& context, const Schedule& schedule);
  /// Calls `run(sweep, values)`, unless the matrix is empty.
  template <class Run>
  void factorise(const Context& context, const SparseMatrix& given, Run run);

  std::array<std::optional<Schedule>, 4> schedules_;
  const void* just_analysed_ = nullptr;  ///< The row indices of the last analysis, until a use.
  runtime::LastingBlock report_;         ///< One for all sweeps, so that it tells of the last to run, in a graph too.
  bool has_report_ = false;
  int base_ = 0;
  Index block_rows_ = 1;
};

/// ILU(0) of `a` into `factors`, with an analysis of its own. Without factors it only analyses. Says whether a pivot is
/// zero.
bool incomplete_lu(const Context& context, const SparseMatrix& a, Values factors);

/// That of a generic matrix.
Analysis& analysis_of(const SparseMatrix& a);

}  // namespace sheaf::sparse
