#include "harness/residuals.hpp"

#include "core/error.hpp"

namespace sheaf::harness {
namespace {

const Operand& operand_named(const Call& call, std::string_view name) {
  const auto found = std::ranges::find(call.routine().operands, name, &Operand::name);
  if (found == call.routine().operands.end()) throw std::logic_error(message(call.function().name, " has no ", name));
  return *found;
}

bool is_unchanged(const Operands& operands, const Operand& operand, Index member) {
  const std::vector<Value> before = operands.before(operand, member);
  std::vector<Value> now = operands.now(operand, member);
  const Placement layout = operands.call.layout(operand);
  const bool has_unit_diagonal = operands.call.letter("diag") == 'U';
  for (Index j = 0; j < layout.columns && operand.access != catalogue::Access::in; ++j) {
    for (Index i = layout.first_row(j); i < layout.end_row(j); ++i) {
      if (i != j || !has_unit_diagonal) now[layout.at(i, j)] = before[layout.at(i, j)];
    }
  }
  return std::ranges::equal(before, now,
                            [](Value a, Value b) { return a == b || (std::isnan(a.real()) && std::isnan(b.real())); });
}

}  // namespace

Residuals::Residuals(const Operands& operands, Index member, Lookup lookup, Verdict& verdict)
    : call(operands.call),
      routine(call.routine().name),
      m(call["m"]),
      n(call["n"]),
      k(call["k"]),
      uplo(call.letter("uplo")),
      operands_(operands),
      member_(member),
      lookup_(lookup),
      verdict_(verdict) {}

Dense Residuals::read(std::string_view name, bool is_before) const {
  const Operand& operand = operand_named(call, name);
  const Placement layout = call.layout(operand);
  const std::vector<Value> stored = is_before ? operands_.before(operand, member_) : operands_.now(operand, member_);
  Dense matrix(layout.rows, layout.columns);
  for (Index j = 0; j < layout.columns; ++j) {
    for (Index i = layout.first_row(j); i < layout.end_row(j); ++i) matrix(i, j) = stored[layout.at(i, j)];
  }
  const bool is_reversed = operand.step >= 0 && call.words[operand.step] < 0;
  return is_reversed ? matrix.flipped() : matrix;
}

Index Residuals::number(std::string_view name) const {
  const bool is_on_host = call.routine().parameters[call.routine().find(name)].kind == Kind::output;
  return is_on_host ? operands_.report() : static_cast<Index>(out(name)[0].real());
}

bool Residuals::takes(std::string_view name) const { return call.function().takes(call.routine().find(name)); }

void Residuals::require(bool holds, std::string_view what) const {
  if (!holds && verdict_.fault.empty()) verdict_.fault = message("in member ", member_, ", ", what);
}

void Residuals::close(std::string_view what, const Dense& found, const Dense& wanted, double scale) const {
  const Datatype type = call.has("a_type") ? static_cast<Datatype>(call["a_type"]) : call.function().types[0];
  const double roundoff = type == Datatype::f32 || type == Datatype::c32 ? 0x1p-24 : 0x1p-53;
  const double bound = 30 * roundoff * static_cast<double>(std::max({m, n, k, Index{1}}));
  const double difference = (found - wanted).norm();
  const double error = difference == 0 ? 0 : difference / scale;
  if (!(error <= verdict_.relative_error)) verdict_.relative_error = error;
  require(error <= bound, message(what, " has a relative error of ", error, ", but should be within ", bound));
}

void Residuals::close(std::string_view what, const Dense& found, const Dense& wanted) const {
  close(what, found, wanted, wanted.norm());
}

void Residuals::solves(const Dense& a, const Dense& x, const Dense& b) const {
  close("A X = B", a * x, b, a.norm() * x.norm());
}

void Residuals::orthonormal(std::string_view name, const Dense& columns) const {
  close(message("the orthogonality of ", name), columns.adjoint() * columns, Dense::identity(columns.columns));
}

void Residuals::invoke(const std::string& name, std::vector<ReferenceArgument> arguments) const {
  const Index room = 64 * (m + n + call["nrhs"] + 1);
  std::vector<Value> work(room);
  std::vector<double> reals(room);
  int info = 0;
  arguments.insert(arguments.end(), {{work.data()}, argument(room)});
  if (name != "zgels") arguments.push_back(argument(reals));
  arguments.push_back({&info});
  call_reference(name, std::move(arguments), lookup_);
  require(info == 0, "the reference has failed");
}

void judge_by_residuals(const Operands& operands, Index member, Lookup lookup, Verdict& verdict) {
  const Residuals residuals(operands, member, lookup, verdict);
  const Call& call = operands.call;
  for (const Operand& operand : call.routine().operands)
    residuals.require(is_unchanged(operands, operand, member), message(operand.name, " has changed where it must not"));
  for (const char* name : {"info", "residual", "n_sweeps"}) {
    if (residuals.takes(name))
      residuals.require(residuals.out(name)[0] == 0.0, message(name, " is ", residuals.out(name)[0].real()));
  }
  if (!verdict.fault.empty()) return;
  if (!judge_factors(residuals) && !judge_reflections(residuals) && !judge_spectra(residuals)) {
    throw std::logic_error(message("nothing judges ", call.function().name));
  }
}

}  // namespace sheaf::harness
