#include "harness/verdict.hpp"

#include <algorithm>
#include <chrono>

#include "core/error.hpp"
#include "harness/residuals.hpp"

namespace sheaf::harness {
namespace {

double unit_roundoff(Datatype type) {
  // clang-format off
  switch (type) {
    case Datatype::f16:  return 0x1p-11;
    case Datatype::bf16: return 0x1p-8;
    case Datatype::f32:
    case Datatype::c32:  return 0x1p-24;
    case Datatype::f64:
    case Datatype::c64:  return 0x1p-53;
    default:             return 0;
  }
  // clang-format on
}

bool has_only_sums(const Call& call) {
  const std::string_view name = call.routine().name;
  return call.routine().domain == "blas" && !name.starts_with("rot") && !name.ends_with("sv") &&
         !name.starts_with("trsm") && name != "trtri" && name != "geam_ex";
}

/// The number of roundings that an element may have met, in Sheaf and in the reference together.
double roundings(const Call& call, Datatype type) {
  Index terms = call["k"];
  if (!call.has("k") || call.has("incx")) terms = larger(call["m"], call["n"]);
  if (call.routine().name.ends_with("2k")) terms *= 2;
  return static_cast<double>(terms + 4) * (catalogue::is_complex(type) ? 4 : 2);
}

Member inputs_of(const Operands& operands, Index index) {
  Member member;
  for (const Operand& operand : operands.call.routine().operands)
    member[operand.name] = operands.before(operand, index);
  for (const Parameter& parameter : operands.call.routine().parameters) {
    if (parameter.kind == Kind::scalar) member[parameter.name] = {operands.call.scalar(parameter.name)};
  }
  return member;
}

/// What the rounding errors of each element are relative to.
Member scales_of(const Call& call, Member member, const Member& expected, Lookup lookup) {
  if (has_only_sums(call)) {
    for (auto& [name, values] : member) {
      for (Value& value : values) value = std::fabs(value.real()) + std::fabs(value.imag());
    }
    compute_reference(call, member, lookup);
    return member;
  }
  for (const Operand& operand : call.routine().operands) {
    const Placement layout = call.layout(operand);
    double largest = operand.name == "d1" || operand.name == "d2" ? 0 : 1;  // The inputs are of about this size.
    for (Index j = 0; j < layout.columns; ++j) {
      for (Index i = layout.first_row(j); i < layout.end_row(j); ++i) {
        largest = std::fmax(largest, std::abs(expected.at(operand.name)[layout.at(i, j)]));
      }
    }
    std::ranges::fill(member[operand.name], largest);
  }
  return member;
}

void compare(const Operands& operands, const Operand& operand, Index index, const Member& expected,
             const Member& scales, Verdict& verdict) {
  const Call& call = operands.call;
  const bool is_input = operand.access == catalogue::Access::in;
  if (is_input && operands.is_overwritten(operand)) return;
  const Datatype type = call.type(operand);
  const double stored = unit_roundoff(type);
  const double computed = std::min(stored, 0x1p-24) * roundings(call, type);
  const std::vector<Value> wanted = is_input ? operands.before(operand, index) : expected.at(operand.name);
  const std::vector<Value> found = operands.now(operand, index);
  double errors = 0;
  double sizes = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Value truth = catalogue::is_complex(type) ? wanted[i] : wanted[i].real();
    if (std::isnan(truth.real()) && std::isnan(found[i].real())) continue;
    const double error = std::abs(found[i] - truth);
    const double least = type == Datatype::f16 ? 0x1p-25 : 0;  // Its subnormal numbers are within reach.
    const double bound = is_input || stored == 0 ? 0
                                                 : computed * std::abs(scales.at(operand.name)[i].real()) +
                                                       stored * std::abs(truth) + least;
    if (found[i] != truth && !(error <= bound) && verdict.fault.empty()) {
      verdict.fault = message("element ", i, " of ", operand.name, " in member ", index, " is ", found[i],
                              ", but should be ", truth, " within ", bound);
    }
    errors += error * error;
    sizes += std::norm(truth);
  }
  if (errors != 0 && !(std::sqrt(errors / sizes) <= verdict.relative_error))
    verdict.relative_error = std::sqrt(errors / sizes);
}

void judge_by_reference(const Operands& operands, Index index, Lookup lookup, Verdict& verdict) {
  const Call& call = operands.call;
  const Member inputs = inputs_of(operands, index);
  Member expected = inputs;
  const auto start = std::chrono::steady_clock::now();
  compute_reference(call, expected, lookup);
  verdict.reference_seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  const Member scales = scales_of(call, inputs, expected, lookup);
  for (const Operand& operand : call.routine().operands) compare(operands, operand, index, expected, scales, verdict);
}

}  // namespace

Verdict judge(const Operands& operands, Lookup lookup) {
  const Call& call = operands.call;
  Verdict verdict;
  Index checked = 0;
  for (Index index = 0; index < call.count(); ++checked) {
    call.routine().is_judged_by_residuals ? judge_by_residuals(operands, index, lookup, verdict)
                                          : judge_by_reference(operands, index, lookup, verdict);
    constexpr Index each_end = 8;
    index = index + 1 == each_end ? larger(each_end, call.count() - each_end) : index + 1;
  }
  verdict.reference_seconds *= static_cast<double>(call.count()) / static_cast<double>(larger(checked, 1));
  return verdict;
}

}  // namespace sheaf::harness
