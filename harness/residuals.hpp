// Judges a solver by what defines its results: residuals, orthogonality, and reference LAPACK's spectrum.
#pragma once

#include "harness/matrix.hpp"
#include "harness/verdict.hpp"

namespace sheaf::harness {

/// Adds to the verdict what it finds in one member. Inputs and padding must not have changed, and info must be 0.
void judge_by_residuals(const Operands& operands, Index member, Lookup lookup, Verdict& verdict);

/// One member of a call that has run, as the judges of the families see it.
class Residuals {
 public:
  Residuals(const Operands& operands, Index member, Lookup lookup, Verdict& verdict);

  /// An operand before the call and after it, with zeros where nothing is stored.
  Dense in(std::string_view name) const { return read(name, true); }
  Dense out(std::string_view name) const { return read(name, false); }
  /// The first element of an output of integers, on the device or on the host.
  Index number(std::string_view name) const;

  /// Whether the function has that parameter.
  bool takes(std::string_view name) const;

  void require(bool holds, std::string_view what) const;
  /// The two may differ by as much as LAPACK's tests allow a result of this scale: 30 roundings for each row.
  void close(std::string_view what, const Dense& found, const Dense& wanted, double scale) const;
  void close(std::string_view what, const Dense& found, const Dense& wanted) const;
  /// A X = B.
  void solves(const Dense& a, const Dense& x, const Dense& b) const;
  void orthonormal(std::string_view name, const Dense& columns) const;

  /// Calls reference LAPACK. Its workspaces and info follow these arguments.
  void lapack(const std::string& name, auto&&... arguments) const { invoke(name, {argument(arguments)...}); }

  const Call& call;
  const std::string_view routine;
  const Index m;
  const Index n;
  const Index k;
  const char uplo;

 private:
  Dense read(std::string_view name, bool is_before) const;
  void invoke(const std::string& name, std::vector<ReferenceArgument> arguments) const;
  static ReferenceArgument argument(Index size) { return {.number = static_cast<int>(size)}; }
  static ReferenceArgument argument(char letter) { return {.letter = letter}; }
  static ReferenceArgument argument(Dense& matrix) { return {matrix.elements.data()}; }
  static ReferenceArgument argument(std::vector<double>& reals) { return {reals.data()}; }

  const Operands& operands_;
  Index member_;
  Lookup lookup_;
  Verdict& verdict_;
};

// Each of these says whether the routine is one of its own.
bool judge_factors(const Residuals& member);
bool judge_reflections(const Residuals& member);
bool judge_spectra(const Residuals& member);

}  // namespace sheaf::harness
