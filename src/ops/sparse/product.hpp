// Sums of sparse products: csrgemm, csrgemm2 and csrgeam, and their forms for blocks.
//
// They are all one product, since alpha A B + beta D = [alpha A, beta I] [B; D].
#pragma once

#include <optional>
#include <vector>

#include "ops/sparse/compressed.hpp"

namespace sheaf::sparse {

/// op(X).
struct Factor {
  const char* name;  ///< Of its descriptor.
  SparseMatrix matrix;
  Op op = Op::none;

  Sparsity structure() const { return matrix.after(op); }
};

/// scale left right, or scale right. A null scale is one.
struct Term {
  const void* scale;
  std::optional<Factor> left;
  Factor right;
};

/// At most two.
using Terms = std::vector<Term>;

/// Writes C's row starts, and its number of entries.
void count_sum(const Context& context, Terms terms, const SparseMatrix& c, int* entries);
/// The same, which waits for that number.
Index count_sum(const Context& context, Terms terms, const SparseMatrix& c);

/// Writes C's columns, sorted within each row, and its values.
void fill_sum(const Context& context, Terms terms, const SparseMatrix& c);

// The two halves of that. If C's entries are unknown, the first uses its values as workspace.
void fill_columns(const Context& context, Terms terms, const SparseMatrix& c);
void fill_values(const Context& context, Terms terms, const SparseMatrix& c);

/// Writes the columns of A B, whose row starts are known. `spare` is null, or has room for a float for each entry.
void fill_columns(const Context& context, const CsrPattern& a, const CsrPattern& b, const Sparsity& c, void* spare);

/// Which terms of csrgemm2 exist. The query of the buffer's size decides that, by its null scalars.
struct ChosenTerms {
  bool product = false;
  bool addend = false;

  void choose(const void* alpha, const void* beta);
  Terms among(const Term& with_product, const Term& with_addend) const;
};

/// A factor as the kernels take it.
class CompressedFactor {
 public:
  /// If the factor's values need reordering, `storage` gets room for that.
  CompressedFactor(const Context& context, Storage& storage, const Factor& factor, const Compressed& compressed,
                   bool with_values);

  CsrPattern pattern(const Factor& factor) const { return compressed_.pattern_of(factor.structure()); }

  /// With the values that the factor has now.
  template <class T>
  Csr<T> csr(const Context& context, const Factor& factor) const {
    return {pattern(factor), values(context, factor).template as<T>()};
  }

 private:
  Values values(const Context& context, const Factor& factor) const;

  Compressed compressed_;
  Values spare_;
};

struct CompressedFactors {
  CompressedFactor a;
  CompressedFactor b;
};

CompressedFactors compress_factors(const Context& context, Storage& storage, const Factor& a, const Factor& b,
                                   bool with_values);

}  // namespace sheaf::sparse
