#include "ops/sparse/generic_product.hpp"

#include "check/audit.hpp"
#include "ops/sparse/counts.hpp"

namespace sheaf::sparse {
namespace {

constexpr Index aligned(Index bytes) { return round_up(bytes + 1, Memory::alignment); }

/// The structure of A B, as yet without columns. `starts` has room for one more than the row starts.
Sparsity count_entries(const Context& context, const CsrPattern& a, const CsrPattern& b, Index* starts,
                       SparseMatrix& c) {
  Index total = 0;
  if (a.entries == 0 || b.entries == 0) {
    context.run(Sequence{a.rows + 1, 0, indices(starts)});
  } else {
    context.run(CountProduct{a, b, indices(starts), starts + a.rows + 1});
    total = context.fetch(starts + a.rows + 1);
  }
  check_count("the product", total, c.structure.row_indices.largest());
  c.structure.entries = total;
  c.analysis.reset();
  return {Format::csr, a.rows, b.columns, total, indices(starts), {}};
}

void check_counted(const Sparsity& counted, const Sparsity& c, const char* stage) {
  require(counted.row_indices && counted.rows == c.rows && counted.columns == c.columns && counted.entries == c.entries,
          Fault::bad_value, "matC has not been through ", stage, " with this descriptor");
}

/// Begins to write C's pattern, of which any analysis is then out of date.
void copy_starts(const Context& context, const Sparsity& counted, const SparseMatrix& matrix) {
  const Sparsity& c = matrix.structure;
  matrix.analysis.reset();
  require(c.rows == 0 || c.row_indices, Fault::null_pointer, "the row offsets of matC are null");
  if (c.row_indices) context.run(CopyIndices{c.rows + 1, counted.row_indices, c.row_indices});
}

void check_product(const GenericProduct& product, ValueType type) {
  const auto& [a, b, c] = product;
  require_type(type, a.matrix, b.matrix, c);
  require_plain(a.name, a.matrix);
  require_plain(b.name, b.matrix);
  require(c.is_plain() && c.structure.format == Format::csr, Fault::not_supported, "matC must be a CSR matrix");
  require(a.matrix.count == 1 && b.matrix.count == 1 && c.count == 1, Fault::not_supported,
          "the operands must not be batches");
  const Sparsity left = a.structure();
  const Sparsity right = b.structure();
  check_shape("op(B)", right.rows, right.columns, left.columns, right.columns);
  check_shape("matC", c.structure.rows, c.structure.columns, left.rows, right.columns);
  check_indices(a.name, left);
  check_indices(b.name, right);
}

/// The size of a buffer is known only here, and a later stage is not given it again.
void audit_buffer(const Context& context, const char* name, const void* buffer, std::size_t bytes) {
  if (!context.backend.is_checked) return;
  check::audit(context.backend, context.stream, {name, buffer, 1, check::pitched(bytes, 1, bytes), true});
}

const GenericProduct& checked(const GenericProduct& product) {
  check_product(product, product.c.values.type);
  return product;  // NOLINT(bugprone-return-const-ref-from-parameter): it is never a temporary.
}

}  // namespace

void BufferedProduct::count(const Context& context, const GenericProduct& product, ValueType type, std::size_t& bytes,
                            void* buffer) {
  check_product(product, type);
  bytes = aligned((product.c.structure.rows + 2) * Index{sizeof(Index)});
  if (buffer == nullptr) return;
  audit_buffer(context, "externalBuffer1", buffer, bytes);
  *this = {};
  Storage storage(context);
  const auto [a, b] = compress_factors(context, storage, product.a.structure(), product.b.structure());
  result_ = count_entries(context, a.pattern, b.pattern, static_cast<Index*>(buffer), product.c);
}

void BufferedProduct::compute(const Context& context, const GenericProduct& product, ValueType type, std::size_t& bytes,
                              void* buffer) {
  check_product(product, type);
  check_counted(result_, product.c.structure, "SpGEMM_workEstimation");
  const Index value_bytes = aligned(result_.entries * size_of(type));
  bytes = value_bytes + aligned(result_.entries * Index{sizeof(int)});
  if (buffer == nullptr) return;
  audit_buffer(context, "externalBuffer1", result_.row_indices.data, 1);
  audit_buffer(context, "externalBuffer2", buffer, bytes);
  const Values values{buffer, type};
  const Indices columns{static_cast<std::byte*>(buffer) + value_bytes};
  if (result_.entries > 0) {
    check_arrays(product.a.name, product.a.matrix);
    check_arrays(product.b.name, product.b.matrix);
    Storage storage(context);
    const CompressedFactors factors = compress_factors(context, storage, product.a, product.b, true);
    with_type(type, [&]<class T>(T) {
      context.run(FillProduct<T>{factors.a.csr<T>(context, product.a), factors.b.csr<T>(context, product.b),
                                 result_.row_indices, columns, values.as<T>()});
    });
  }
  values_ = values;
  result_.column_indices = columns;
}

void BufferedProduct::copy(const Context& context, const GenericProduct& product, ValueType type, const void* alpha,
                           const void* beta) const {
  const SparseMatrix& c = product.c;
  check_product(product, type);
  check_counted(values_.data != nullptr && values_.type == type ? result_ : Sparsity{}, c.structure, "SpGEMM_compute");
  check_arrays("matC", c);
  audit_buffer(context, "externalBuffer1", result_.row_indices.data, 1);
  audit_buffer(context, "externalBuffer2", values_.data, 1);
  copy_starts(context, result_, c);
  if (result_.entries == 0) return;
  context.run(CopyIndices{result_.entries, result_.column_indices, c.structure.column_indices});
  with_type(type, [&]<class T>(T) {
    context.run(Blend<T>{{result_.entries, 1, 1},
                         scalar<T>(context, alpha),
                         values_.as<T>(),
                         scalar<T>(context, beta),
                         {c.values.as<T>(), 1, 0}});
  });
}

ReusedProduct::ReusedProduct(const Context& context, const GenericProduct& product)
    : storage_(Storage::lasting(context)),
      factors_(compress_factors(context, storage_, checked(product).a, product.b, true)),
      op_a_(product.a.op),
      op_b_(product.b.op),
      type_(product.c.values.type),
      workspace_(storage_.array<int>(refill_workspace(product.c.structure.rows))) {
  result_ = count_entries(context, factors_.a.pattern(product.a), factors_.b.pattern(product.b),
                          storage_.array<Index>(product.c.structure.rows + 2), product.c);
  storage_.retain(context);
}

void ReusedProduct::check_unchanged(const GenericProduct& product) const {
  check_product(product, type_);
  check_counted(result_, product.c.structure, "SpGEMMreuse_nnz");
  require(!storage_.is_lost(), Fault::bad_value, "the device has been reset since SpGEMMreuse_nnz");
  require(product.a.op == op_a_ && product.b.op == op_b_, Fault::bad_value,
          "opA and opB are not those that SpGEMMreuse_nnz was given");
  check_indices("matC", product.c.structure);
}

void ReusedProduct::write_pattern(const Context& context, const GenericProduct& product) {
  check_unchanged(product);
  copy_starts(context, result_, product.c);
  if (result_.entries > 0) {
    const CsrPattern a = factors_.a.pattern(product.a);
    const CsrPattern b = factors_.b.pattern(product.b);
    Sparsity c = result_;
    c.column_indices = product.c.structure.column_indices;
    fill_columns(context, a, b, c, nullptr);
    if (!context.backend.runs_on_host && !context.is_capturing() && of_a_ == nullptr) {
      try {
        list_terms(context, a, b, c.column_indices);
      } catch (const Error& error) {
        if (error.fault() != Fault::out_of_memory) throw;  // The product can do without.
      }
    }
  }
  storage_.retain(context);
  has_pattern_ = true;
}

/// A GPU sums a list of terms faster than it finds their places. The list is made if it is of the order of the
/// matrices.
void ReusedProduct::list_terms(const Context& context, const CsrPattern& a, const CsrPattern& b, Indices columns) {
  constexpr Index terms_per_entry = 16;
  const Index entries = result_.entries;
  Storage temporary(context);
  ListTerms list{a, b, result_.row_indices, columns, temporary.array<Index>(a.entries + 1)};
  context.run(list);
  context.run(ScanCounts{a.entries, indices(list.starts)});
  const Index terms = context.fetch(list.starts + a.entries);
  if (terms > std::min<Index>(terms_per_entry * (a.entries + b.entries + entries), std::numeric_limits<int>::max() / 2))
    return;
  for (int** array : {&list.places, &list.of_a, &list.of_b}) *array = temporary.array<int>(terms);
  int* const order = temporary.array<int>(terms);
  int* const starts = storage_.array<int>(entries + 1 + 2 * terms);
  int* const of_a = starts + entries + 1;
  int* const of_b = of_a + terms;
  context.run(list);
  context.run(SortByKey{terms, list.places, 0, entries, order, starts});
  context.run(CopyIndices{terms, indices(list.of_a), indices(of_a), order});
  context.run(CopyIndices{terms, indices(list.of_b), indices(of_b), order});
  terms_ = {Format::csr, entries, b.entries, terms, indices(starts), indices(of_b)};
  of_a_ = of_a;
}

void ReusedProduct::compute(const Context& context, const GenericProduct& product, ValueType type, const void* alpha,
                            const void* beta) const {
  const auto& c = product.c;
  require_type(type, c);
  check_unchanged(product);
  require(has_pattern_, Fault::bad_value, "matC has not been through SpGEMMreuse_copy with this descriptor");
  if (result_.entries == 0) return;
  check_arrays(product.a.name, product.a.matrix);
  check_arrays(product.b.name, product.b.matrix);
  check_arrays("matC", c);
  with_type(type, [&]<class T>(T) {
    const FillProduct<T> known{factors_.a.csr<T>(context, product.a), factors_.b.csr<T>(context, product.b),
                               result_.row_indices, c.structure.column_indices, c.values.as<T>()};
    context.run(
        RefillProduct<T>{known, scalar<T>(context, alpha), scalar<T>(context, beta), workspace_, terms_, of_a_});
  });
  storage_.retain(context);
}

void generic_sum(const Context& context, SumStage stage, const void* alpha, const GenericProduct& product,
                 const void* beta, const Factor& d, ValueType type) {
  SparseMatrix& c = product.c;
  require(alpha != nullptr || beta != nullptr, Fault::null_pointer, "alpha and beta are both null");
  require(c.structure.format == Format::csr && !c.is_padded(), Fault::not_supported, "C must be a CSR or BSR matrix");
  const bool has_values = stage == SumStage::compute || stage == SumStage::numeric;
  const auto check = [&](const Factor& factor, Index rows, Index columns) {
    const SparseMatrix& x = factor.matrix;
    require_type(type, x, c);
    require(!x.is_padded() && x.block.rows == c.block.rows, Fault::not_supported, factor.name,
            " is ELL, or has blocks of another size than C's");
    require(x.count == 1 && c.count == 1, Fault::not_supported, "the operands must not be batches");
    check_shape(factor.name, factor.structure().rows, factor.structure().columns, rows, columns);
    has_values ? check_arrays(factor.name, x) : check_indices(factor.name, x.structure);
  };
  const Sparsity& result = c.structure;
  Terms terms;
  if (alpha != nullptr) {
    const Index inner = product.a.structure().columns;
    check(product.a, result.rows, inner);
    check(product.b, inner, result.columns);
    terms.push_back({alpha, product.a, product.b});
  }
  if (beta != nullptr && d.matrix.structure.entries > 0) {
    check(d, result.rows, result.columns);
    terms.push_back({beta, std::nullopt, d});
  }
  require(result.rows == 0 || result.row_indices, Fault::null_pointer, "the row offsets of C are null");
  if (stage != SumStage::numeric) c.analysis.reset();
  if (stage == SumStage::count) {
    c.structure.entries = count_sum(context, terms, c);
    return;
  }
  has_values ? check_arrays("C", c) : check_indices("C", result);
  if (stage == SumStage::symbolic) return fill_columns(context, terms, c);
  (stage == SumStage::compute ? fill_sum : fill_values)(context, terms, c);
}

ReusedProduct& ProductPlan::counted() {
  require(reused.has_value(), Fault::bad_value, "matC has not been through SpGEMMreuse_nnz with this descriptor");
  return *reused;
}

}  // namespace sheaf::sparse
