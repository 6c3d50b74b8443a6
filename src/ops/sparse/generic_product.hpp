// The stages of SpGEMM and SpGEMMreuse, and of rocSPARSE's spgemm.
#pragma once

#include "ops/sparse/product.hpp"

namespace sheaf::sparse {

/// What every stage is given.
struct GenericProduct {
  Factor a;
  Factor b;
  SparseMatrix& c;
};

/// SpGEMM keeps A B in the caller's two buffers until it is copied. A stage that is given no buffer reports its size.
class BufferedProduct {
 public:
  /// Sets C's number of entries.
  void count(const Context& context, const GenericProduct& product, ValueType type, std::size_t& bytes, void* buffer);
  void compute(const Context& context, const GenericProduct& product, ValueType type, std::size_t& bytes, void* buffer);
  void copy(const Context& context, const GenericProduct& product, ValueType type, const void* alpha,
            const void* beta) const;

 private:
  Sparsity result_{};
  Values values_;
};

/// SpGEMMreuse keeps all that it needs in memory of its own, so that the caller may free any buffer at any time.
class ReusedProduct {
 public:
  /// Sets C's number of entries.
  ReusedProduct(const Context& context, const GenericProduct& product);

  void write_pattern(const Context& context, const GenericProduct& product);
  void compute(const Context& context, const GenericProduct& product, ValueType type, const void* alpha,
               const void* beta) const;

 private:
  void check_unchanged(const GenericProduct& product) const;
  void list_terms(const Context& context, const CsrPattern& a, const CsrPattern& b, Indices columns);

  Storage storage_;
  CompressedFactors factors_;
  Op op_a_;
  Op op_b_;
  ValueType type_;
  Sparsity result_;
  int* workspace_;
  bool has_pattern_ = false;
  Sparsity terms_{};  ///< As in RefillProduct.
  const int* of_a_ = nullptr;
};

enum class SumStage { count, compute, symbolic, numeric };

/// A stage of C = alpha op(A) op(B) + beta D, in which a null scalar drops its term. The first sets C's entries.
void generic_sum(const Context& context, SumStage stage, const void* alpha, const GenericProduct& product,
                 const void* beta, const Factor& d, ValueType type);

/// What a hipsparseSpGEMMDescr_t holds.
struct ProductPlan {
  BufferedProduct buffered;
  std::optional<ReusedProduct> reused;

  void count(const Context& context, const GenericProduct& product) { reused.emplace(context, product); }
  ReusedProduct& counted();
};

}  // namespace sheaf::sparse
