// Checked mode for the sparse routines, for the operands whose extents depend on indices. It reads those.
#pragma once

#include "check/audit.hpp"
#include "ops/sparse/operands.hpp"

namespace sheaf::sparse {

enum class Use { none, read, written, updated };

struct Argument {
  const char* name = "";
  Use use = Use::none;
  const char* part = nullptr;  ///< Which of a descriptor's arrays it is.

  std::string full_name() const { return part == nullptr ? name : message(name, " (", part, ")"); }
};

/// For each array of a matrix. In COO, `starts` does not apply.
struct Uses {
  Use starts;
  Use indices;
  Use values;
};

class Audit {
 public:
  explicit Audit(const Context& context) : context_(context), audit_(context.backend, context.stream) {}

  check::Audit& regions() { return audit_; }

  /// The dense operands from here on may be the same array.
  void allow_in_place() { works_in_place_ = true; }

  /// It is where the pointer mode says.
  void scalar(Argument argument, const void* address, Index bytes);

  void array(Argument argument, const int* data, Index size);
  void dense(Argument argument, const DenseMatrix& matrix);
  void dense(Argument argument, const DenseVector& vector) { dense(argument, as_column(vector)); }

  /// Indices that must be below `limit`. Returns one more than the largest, or 0 if they cannot be read.
  Index indices(Argument argument, Indices at, Index size, Index limit = no_limit);
  void sorted_indices(Argument argument, Indices at, Index size, Index limit);
  /// Where each line starts. Returns `entries`, or if that is unknown what the array says, or 0.
  Index starts(Argument argument, Indices at, Index lines, Index entries);
  /// The entries of each line. Returns their sum, or 0 if they cannot be read.
  Index counts(Argument argument, const int* data, Index lines);

  /// `a` is not CSC.
  void matrix(Argument rows, Argument columns, Argument values, const SparseMatrix& a);

  // Descriptors.
  void operand(const char* name, Uses uses, const SparseMatrix& a);
  void operand(Argument argument, const SparseVector& x);

 private:
  static constexpr Index no_limit = std::numeric_limits<Index>::max();

  /// The indices, counted from zero, if the call reads them and they can be read now.
  std::vector<Index> add(Argument argument, Indices at, Index size);

  const Context& context_;
  check::Audit audit_;
  bool works_in_place_ = false;
};

}  // namespace sheaf::sparse
