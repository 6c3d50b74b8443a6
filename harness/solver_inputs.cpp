#include "harness/solver_inputs.hpp"

#include <numbers>

namespace sheaf::harness {
namespace {

double as_real(Index whole) { return static_cast<double>(whole); }

SolverElements constant(double value) {
  return [value](Index, Index, Value) { return Value(value); };
}

/// The matrix with 2 on its diagonal and -1 beside it, and its least eigenvalue.
SolverElements bisection(std::string_view name, Index n) {
  if (name == "W") return constant(2 - 2 * std::cos(std::numbers::pi / as_real(n + 1)));
  return constant(name == "D" ? 2 : name == "E" ? -1 : name == "isplit" ? as_real(n) : 1);
}

SolverElements pivots(const Call& call) {
  const bool is_any_row = call.has("k2");
  return [is_any_row, rows = call[is_any_row ? "k2" : "n"]](Index, Index j, Value any) {
    const Index first = is_any_row ? 0 : j;
    return Value(as_real(first + 1) + std::floor(std::fabs(any.real()) * as_real(rows - first)));
  };
}

SolverElements dominant(double spread, bool is_definite) {
  return [=](Index i, Index j, Value any) {
    if (i != j) return spread * any;
    return (is_definite ? 1 : any / std::abs(any)) * (1.5 + 0.4 * any.real());
  };
}

/// With `hides_rest`, the triangle that is not the matrix is NaN.
SolverElements hermitian(char uplo, bool hides_rest) {
  return [=](Index i, Index j, Value any) {
    if (i == j) return Value(any.real());
    return hides_rest && (i < j) != (uplo == 'U') ? Value(NAN, NAN) : any;
  };
}

}  // namespace

SolverElements solver_elements(const Call& call, const Operand& operand) {
  const std::string_view routine = call.routine().name;
  const std::string_view name = operand.name;
  const Placement layout = call.layout(operand);
  const double unit = 1 / std::sqrt(as_real(std::max({layout.rows, layout.columns, Index{1}})));
  const auto is_among = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return routine.starts_with(start); });
  };

  if (routine == "stein") return bisection(name, call["n"]);
  if (name == "ipiv") return pivots(call);
  // Such reflections are not unitary, but their products stay of moderate size.
  if (name == "tau") return [](Index, Index, Value any) { return 1.0 + 0.45 * any; };
  if ((name == "A" && is_among({"org", "orm"})) || ((name == "V" || name == "x") && is_among({"larf"}))) {
    return [unit](Index, Index, Value any) { return unit * any; };
  }
  if (name == "B" && call.has("itype")) return dominant(unit / 4, true);
  if (name == "A") {
    const bool lacks_pivots = routine == "getrf" && !call.function().takes(call.routine().find("ipiv"));
    if (is_among({"po", "lauum"})) return dominant(unit / 4, true);
    if (lacks_pivots || is_among({"getrs", "getri", "trtri", "gels"})) return dominant(unit / 4, false);
    if (call.has("uplo") && !is_among({"sytrf", "lasyf"})) return hermitian(call.letter("uplo"), call.has("evect"));
  }
  return [](Index, Index, Value any) { return any; };
}

}  // namespace sheaf::harness
