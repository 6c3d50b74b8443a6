#include "ops/sparse/analysis.hpp"

#include <cstring>
#include <utility>

#include "check/audit.hpp"
#include "ops/sparse/blocks.hpp"

namespace sheaf::sparse {
namespace {

/// A factorisation's rows need those that their lower triangle names.
constexpr Descriptor lower_triangle{};

void check_square(const SparseMatrix& a) {
  const MatrixType type = a.properties.type;
  require(!a.is_padded(), Fault::not_supported, "matA is ELL, which this routine does not take");
  check_shape("matA", a.structure.rows, a.structure.columns, a.structure.rows, a.structure.rows);
  check_indices("matA", a.structure);
  require(type == MatrixType::general || type == MatrixType::triangular, Fault::not_supported,
          "descrA describes a symmetric or Hermitian matrix, and this routine takes a general or triangular one");
}

/// Orders the rows by level: all together on a GPU, and on the host in stretches, if those can keep two threads busy.
void order_rows(const Context& context, Storage& storage, const int* levels, Sweep& sweep) {
  constexpr Index rows_per_level = 128;  // Of a stretch. Its rows of one level then fit the nearest caches.
  constexpr Index least_stretch = 4096;
  const Index rows = sweep.a.rows;
  const Index stretch = context.backend.runs_on_host ? std::max(rows_per_level * sweep.levels, least_stretch) : rows;
  if (context.backend.runs_on_host && rows <= stretch) return;
  int* const order = storage.array<int>(rows);
  sweep.order = order;
  if (!context.backend.runs_on_host) return context.run(SortByKey{rows, levels, 0, sweep.levels, order, nullptr});
  for (Index done = 0; done < rows; done += stretch) {
    const Index size = std::min(stretch, rows - done);
    const Index first = sweep.is_upper ? rows - done - size : done;
    context.run(SortByKey{size, levels + first, 0, sweep.levels, order + done, nullptr});
    context.run(CopyIndices{size, indices(order + done), indices(order + done, static_cast<int>(first))});
  }
  int* const row_levels = storage.array<int>(rows);
  context.run(CopyIndices{rows, indices(levels), indices(row_levels), order});
  sweep.row_levels = row_levels;
  sweep.stretch = stretch;
}

}  // namespace

void PivotRules::set_boost(const Context& context, Values tolerance, Values value) {
  boost.reset();
  if (value.data == nullptr) return;
  const bool is_float = tolerance.type == ValueType::real32;
  Boost made{value.type,
             scalar<double>(context, is_float ? nullptr : tolerance.data, 0),
             scalar<float>(context, is_float ? tolerance.data : nullptr, 0),
             nullptr,
             {}};
  if (context.pointer_mode == runtime::PointerMode::device) {
    made.address = value.data;
  } else {
    std::memcpy(&made.value, value.data, size_of(value.type));
  }
  boost = made;
}

SparseMatrix Analysis::entries(const Context& context, Storage& storage, const SparseMatrix& a, bool with_values) {
  base_ = a.structure.row_indices.base;
  block_rows_ = a.block.rows;
  return a.is_plain() ? a : expanded(context, storage, a, with_values);
}

std::optional<Analysis::Schedule>& Analysis::slot(Op op, Triangle triangle) {
  return schedules_[(op == Op::none ? 0 : 2) + (triangle == Triangle::lower ? 0 : 1)];
}

void Analysis::forget_if_reset() {
  if (!report_.is_lost()) return;
  for (std::optional<Schedule>& schedule : schedules_) schedule.reset();
  report_ = {};
  has_report_ = false;
}

Sweep Analysis::begin_sweep(const Context& context, const Schedule& schedule, Op op, const SparseMatrix& a,
                            const Descriptor& triangle) {
  Sweep sweep = schedule.sweep;
  sweep.a = schedule.matrix.pattern_of(a.after(op));
  sweep.is_upper = (triangle.triangle == Triangle::upper) == (op == Op::none);
  sweep.has_unit_diagonal = triangle.diagonal == Diagonal::unit;
  sweep.report = report();
  has_report_ = false;
  fill_bytes(context, report(), 0xff, sizeof(SweepReport));
  return sweep;
}

void Analysis::end_sweep(const Context& context, const Schedule& schedule) {
  schedule.storage.retain(context);
  report_.retain(context.stream);
  has_report_ = true;
}

Analysis::Schedule& Analysis::analyse(const Context& context, Op op, const SparseMatrix& a,
                                      const Descriptor& triangle) {
  const Index rows = a.structure.rows;
  Storage storage = Storage::lasting(context);
  if (!report_) report_ = {context.backend, sizeof(SweepReport)};
  const Compressed matrix = compress(context, storage, a.after(op));
  auto* const spans = storage.array<EntryRange>(rows);
  const auto levels = context.scratch<int>(rows);
  const auto extremes = context.scratch<FindLevels::Extremes>(1);
  fill_bytes(context, extremes.data(), 0, sizeof(FindLevels::Extremes));
  // Until the levels are known, the schedule is the natural order.
  Schedule schedule{std::move(storage), matrix};
  Sweep& sweep = schedule.sweep = begin_sweep(context, schedule, op, a, triangle);
  context.run(FindLevels{sweep, levels.data(), spans, extremes.data()});
  const FindLevels::Extremes found = context.fetch(extremes.data());
  schedule.unsorted_row = context.fetch(&report()->unsorted);
  sweep.levels = found.last_level + 1;
  sweep.spans = spans;
  sweep.longest_span = found.longest_span;
  sweep.is_sorted = schedule.unsorted_row == SweepReport::none;
  order_rows(context, schedule.storage, levels.data(), sweep);
  wait_unless_captured(context);  // Its uses may come on any stream.
  has_report_ = true;
  std::optional<Schedule>& kept = slot(op, triangle.triangle);
  schedule.was_requested = kept && kept->was_requested;
  return kept.emplace(std::move(schedule));
}

Analysis::Schedule* Analysis::request(const Context& context, Op op, const SparseMatrix& given,
                                      const Descriptor& triangle) {
  check_square(given);
  if (given.structure.rows > 0) Storage::require_lasting_allowed(context);  // Before anything is forgotten.
  forget_if_reset();
  std::optional<Schedule>& kept = slot(op, triangle.triangle);
  const void* const arrays = given.structure.row_indices.data;
  if (std::exchange(just_analysed_, arrays) != arrays || (kept && kept->is_current)) {
    for (std::optional<Schedule>& earlier : schedules_) {
      if (earlier) earlier->is_current = false;
      if (earlier && !earlier->was_requested) earlier.reset();
    }
  }
  kept.reset();
  has_report_ = false;
  if (given.structure.rows == 0) return nullptr;
  Storage storage(context);
  Schedule& schedule = analyse(context, op, entries(context, storage, given, false), triangle);
  schedule.was_requested = true;
  return &schedule;
}

Analysis::Schedule& Analysis::schedule_for_use(const Context& context, Op op, const SparseMatrix& a,
                                               const Descriptor& triangle) {
  forget_if_reset();
  just_analysed_ = nullptr;
  std::optional<Schedule>& kept = slot(op, triangle.triangle);
  // A captured call cannot analyse. Like ROCm, it trusts the analysis that the program asked for.
  return kept && (kept->is_current || context.is_capturing()) ? *kept : analyse(context, op, a, triangle);
}

void Analysis::require_sorted(const Schedule* schedule) const {
  if (schedule == nullptr || schedule->sweep.is_sorted) return;
  fail(Fault::bad_value, "the columns of row ", schedule->unsorted_row / block_rows_ + base_,
       " are not sorted, or name one twice; csrsort sorts them");
}

void Analysis::analyse_solve(const Context& context, Op op, const SparseMatrix& a) {
  request(context, op, a, a.properties);
}

void Analysis::analyse_factorisation(const Context& context, const SparseMatrix& a) {
  require_sorted(request(context, Op::none, a, lower_triangle));
}

void Analysis::solve(const Context& context, Op op_a, Op op_b, const void* alpha, const SparseMatrix& given,
                     const DenseMatrix& b, const DenseMatrix& x, ValueType type, bool reports_pivots) {
  const DenseMatrix right = b.after(op_b);
  require_type(type, given, b, x);
  check_square(given);
  check_arrays("matA", given);
  check_shape("the right-hand side", right.rows, right.columns, given.rows(), right.columns);
  check_shape("the solution", x.rows, x.columns, right.rows, right.columns);
  require(given.count == 1 && b.count == 1 && x.count == 1, Fault::not_supported, "the operands must not be batches");
  if (x.rows == 0) has_report_ = false;
  if (x.rows == 0 || x.columns == 0) return;
  Storage storage(context);
  const SparseMatrix a = entries(context, storage, given, true);
  const Schedule& schedule = schedule_for_use(context, op_a, a, a.properties);
  const Sweep sweep = begin_sweep(context, schedule, op_a, a, a.properties);
  const bool keeps_x_if_singular = reports_pivots && x.values.data == b.values.data && !sweep.has_unit_diagonal;
  with_type(type, [&]<class T>(T) {
    context.run(SparseSolve<T>{sweep, a.values.as<T>(), schedule.matrix.origins, op_a == Op::conjugate_transpose,
                               x.columns, scalar<T>(context, alpha), right.view<const T>(),
                               op_b == Op::conjugate_transpose, x.view<T>(), keeps_x_if_singular});
  });
  end_sweep(context, schedule);
}

template <class Run>
void Analysis::factorise(const Context& context, const SparseMatrix& given, Run run) {
  if (given.structure.rows == 0) {
    has_report_ = false;
    return;
  }
  check_square(given);
  forget_if_reset();
  const std::optional<Schedule>& kept = slot(Op::none, Triangle::lower);
  if (!kept || !kept->sweep.is_sorted) analyse_factorisation(context, given);
  Storage storage(context);
  const SparseMatrix a = entries(context, storage, given, true);
  const Sweep sweep = begin_sweep(context, *kept, Op::none, a, lower_triangle);
  with_type(a.values.type, [&]<class T>(T) { run(sweep, a.values.as<T>()); });
  if (!given.is_plain()) store_expanded(context, a, given);
  end_sweep(context, *kept);
}

void Analysis::incomplete_lu(const Context& context, const SparseMatrix& a, const PivotRules& rules) {
  const std::optional<PivotRules::Boost>& boost = rules.boost;
  if (boost && a.structure.rows > 0) {
    require(boost->type == a.values.type, Fault::bad_value, "the boost was set in another precision");
    if (context.backend.is_checked) {
      // Scalars in device memory are read only now.
      check::audit(context.backend, context.stream, {"the boost's tol", boost->tolerance.address, sizeof(double)});
      check::audit(context.backend, context.stream, {"the boost's tol", boost->float_tolerance.address, sizeof(float)});
      check::audit(context.backend, context.stream, {"boost_val", boost->address, size_of(boost->type)});
    }
  }
  factorise(context, a, [&]<class T>(const Sweep& sweep, T* values) {
    IncompleteLu<T> problem{sweep, values, boost.has_value(), {}, {}, {}, rules.singular_tolerance};
    if (boost) {
      problem.tolerance = boost->tolerance;
      problem.float_tolerance = boost->float_tolerance;
      problem.boost.address = static_cast<const T*>(boost->address);
      std::memcpy(&problem.boost.value, &boost->value, sizeof(T));
    }
    context.run(problem);
  });
}

void Analysis::incomplete_cholesky(const Context& context, const SparseMatrix& a, const PivotRules& rules) {
  factorise(context, a, [&]<class T>(const Sweep& sweep, T* values) {
    context.run(IncompleteCholesky<T>{sweep, values, rules.singular_tolerance});
  });
}

int Analysis::first_pivot(const Context& context, Pivot kind) const {
  if (!has_report_ || report_.is_lost()) return -1;
  const SweepReport found = context.fetch(report());
  const unsigned row = kind == Pivot::zero ? found.zero_pivot : std::min(found.zero_pivot, found.small_pivot);
  return row == SweepReport::none ? -1 : static_cast<int>(row / block_rows_) + base_;
}

bool Analysis::report_pivot(const Context& context, Pivot kind, int* position) const {
  const int found = first_pivot(context, kind);
  if (context.pointer_mode == runtime::PointerMode::host) {
    *position = found;
  } else {
    context.run(Sequence{1, 0, indices(position, found)});  // Zero, counted from that base.
  }
  wait_unless_captured(context);
  return found >= 0;
}

Analysis Analysis::copy() const {
  Analysis made = *this;
  made.forget_if_reset();
  if (!made.report_) return made;
  const Context context{};
  made.report_ = {context.backend, sizeof(SweepReport)};
  copy_bytes(context, made.report(), report(), sizeof(SweepReport));
  wait_unless_captured(context);
  return made;
}

bool incomplete_lu(const Context& context, const SparseMatrix& a, Values factors) {
  Analysis analysis;
  analysis.analyse_factorisation(context, a);
  if (factors.data != nullptr) {
    if (factors.data != a.values.data)
      copy_bytes(context, factors.data, a.values.data, a.structure.entries * size_of(factors.type));
    analysis.incomplete_lu(context, {a.structure, factors, a.properties}, {});
  }
  return analysis.has_zero_pivot(context);
}

Analysis& analysis_of(const SparseMatrix& a) {
  if (a.analysis == nullptr) a.analysis = std::make_shared<Analysis>();
  return *a.analysis;
}

}  // namespace sheaf::sparse
