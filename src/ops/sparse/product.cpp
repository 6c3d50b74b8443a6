#include "ops/sparse/product.hpp"

#include <utility>

#include "ops/sparse/blocks.hpp"
#include "ops/sparse/counts.hpp"

namespace sheaf::sparse {
namespace {

/// Drops the empty terms, whose matrix types then do not matter.
void check(Terms& terms, const SparseMatrix& c) {
  std::erase_if(terms, [&](const Term& term) {
    const Sparsity right = term.right.structure();
    return c.structure.rows == 0 || right.rows == 0 || right.columns == 0 || right.entries == 0 ||
           (term.left && term.left->matrix.structure.entries == 0);
  });
  for (const Term& term : terms) {
    if (term.left) require_general(term.left->name, term.left->matrix);
    require_general(term.right.name, term.right.matrix);
    require_general("descrC", c);
    require(c.is_plain() || (term.right.op == Op::none && (!term.left || term.left->op == Op::none)),
            Fault::not_supported, "a matrix of blocks cannot be transposed in a sparse product");
  }
}

/// The two matrices whose product is a sum of terms.
template <class T>
class Operands {
 public:
  Operands(const Context& context, const Terms& terms, bool with_values)
      : context_(context), storage_(context), with_values_(with_values) {
    ScaledBlock<T> lefts[2] = {};
    ScaledBlock<T> rights[2] = {};
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const Term& term = terms[i];
      const auto [first, second] = factors(term);
      lefts[i] = {first, scalar<T>(context, with_values ? term.scale : nullptr)};
      rights[i] = {second, scalar<T>(context, nullptr)};
    }
    left = joined(lefts[0], lefts[1], true);
    right = joined(rights[0], rights[1], false);
  }

  Csr<T> left;
  Csr<T> right;

 private:
  /// A term with one factor gets the identity on its left.
  std::pair<Csr<T>, Csr<T>> factors(const Term& term) {
    if (term.left) {
      const auto [a, b] = compress_factors(context_, storage_, *term.left, term.right, with_values_);
      return {csr(a, *term.left), csr(b, term.right)};
    }
    const Compressed only = compress(context_, storage_, term.right.structure());
    const Index rows = only.pattern.rows;
    return {{{rows, rows, rows, 0, nullptr, nullptr}, nullptr},
            csr({context_, storage_, term.right, only, with_values_}, term.right)};
  }

  Csr<T> csr(const CompressedFactor& made, const Factor& factor) const {
    return with_values_ ? made.csr<T>(context_, factor) : Csr<T>{made.pattern(factor), nullptr};
  }

  Csr<T> joined(const ScaledBlock<T>& first, const ScaledBlock<T>& second, bool side_by_side) {
    const CsrPattern& x = first.matrix.pattern;
    const CsrPattern& y = second.matrix.pattern;
    if (y.entries == 0 && x.row_starts != nullptr && first.factor.known_to_be(1)) return first.matrix;
    const Index rows = x.rows + (side_by_side ? 0 : y.rows);
    const Index columns = x.columns + (side_by_side ? y.columns : 0);
    const Index entries = x.entries + y.entries;
    require_32_bits("rows together with the other term's", std::max(rows, columns));
    require_32_bits("entries together with the other term's", entries);
    const JoinBlocks<T> problem{first,
                                second,
                                side_by_side,
                                storage_.array<int>(rows + 1),
                                storage_.array<int>(entries),
                                with_values_ ? storage_.array<T>(entries) : nullptr};
    context_.run(problem);
    return {{rows, columns, entries, 0, problem.row_starts, problem.column_indices}, problem.values};
  }

  const Context& context_;
  Storage storage_;
  bool with_values_;
};

/// Writes C's row starts, and the total to the device. Returns a bound for that.
Index count_rows(const Context& context, const Terms& terms, const Sparsity& c, Index* total) {
  const Operands<float> operands(context, terms, false);
  const CsrPattern& a = operands.left.pattern;
  const CsrPattern& b = operands.right.pattern;
  context.run(CountProduct{a, b, c.row_indices, total});
  const bool is_sum = std::ranges::none_of(terms, [](const Term& term) { return term.left.has_value(); });
  return std::min(c.rows * c.columns, is_sum ? b.entries : a.entries * b.entries);
}

/// Whether C is left without entries, which its row starts then say.
bool is_empty_sum(const Context& context, Terms& terms, const SparseMatrix& c) {
  check(terms, c);
  const Sparsity& result = c.structure;
  if (terms.empty() && result.row_indices) context.run(Sequence{result.rows + 1, 0, result.row_indices});
  return terms.empty();
}

}  // namespace

CompressedFactor::CompressedFactor(const Context& context, Storage& storage, const Factor& factor,
                                   const Compressed& compressed, bool with_values)
    : compressed_(compressed) {
  // CSC's conjugate transpose is CSR as it stands, but for the signs.
  const Index entries = compressed_.pattern.entries;
  if (!with_values || entries == 0) return;
  if (compressed_.origins == nullptr && factor.op == Op::conjugate_transpose) {
    int* const origins = storage.array<int>(entries);
    context.run(Sequence{entries, 1, indices(origins)});
    compressed_.origins = origins;
  }
  if (compressed_.origins != nullptr) spare_ = storage.values(factor.matrix.values.type, entries);
}

Values CompressedFactor::values(const Context& context, const Factor& factor) const {
  if (spare_.data == nullptr) return factor.matrix.values;
  gather_values(context, compressed_.pattern.entries, compressed_.origins, factor.matrix.values, spare_,
                factor.op == Op::conjugate_transpose);
  return spare_;
}

CompressedFactors compress_factors(const Context& context, Storage& storage, const Factor& a, const Factor& b,
                                   bool with_values) {
  const auto [left, right] = compress_factors(context, storage, a.structure(), b.structure());
  return {{context, storage, a, left, with_values}, {context, storage, b, right, with_values}};
}

void ChosenTerms::choose(const void* alpha, const void* beta) {
  require(alpha != nullptr || beta != nullptr, Fault::null_pointer, "alpha and beta are both null");
  *this = {alpha != nullptr, beta != nullptr};
}

Terms ChosenTerms::among(const Term& with_product, const Term& with_addend) const {
  require(product || addend, Fault::bad_value, "info has not been through csrgemm2_bufferSizeExt");
  Terms terms;
  if (product) terms.push_back(with_product);
  if (addend) terms.push_back(with_addend);
  return terms;
}

void count_sum(const Context& context, Terms terms, const SparseMatrix& c, int* entries) {
  if (is_empty_sum(context, terms, c)) return context.deliver_zeros(entries, 1);
  const auto total = context.scratch<Index>(1);
  const Index bound = count_rows(context, terms, c.structure, total.data());
  deliver_count(context, "the product", total.data(), bound, c.structure.row_indices.largest(), entries);
}

Index count_sum(const Context& context, Terms terms, const SparseMatrix& c) {
  if (is_empty_sum(context, terms, c)) return 0;
  context.require_waiting_allowed();
  const auto total = context.scratch<Index>(1);
  count_rows(context, terms, c.structure, total.data());
  const Index entries = context.fetch(total.data());
  check_count("the product", entries, c.structure.row_indices.largest());
  return entries;
}

void fill_sum(const Context& context, Terms terms, const SparseMatrix& c) {
  check(terms, c);
  if (terms.empty() || !has_entries(context, c)) return;
  if (!c.is_plain()) {
    fill_columns(context, terms, c);
    return fill_values(context, terms, c);
  }
  with_type(c.values.type, [&]<class T>(T) {
    const Operands<T> operands(context, terms, true);
    context.run(FillProduct<T>{operands.left, operands.right, c.structure.row_indices, c.structure.column_indices,
                               c.values.as<T>()});
  });
}

void fill_columns(const Context& context, const CsrPattern& a, const CsrPattern& b, const Sparsity& c, void* spare) {
  // The operands need have no values yet, so the columns come from a product of zeros.
  Storage storage(context);
  const Index size = std::max(a.entries, b.entries);
  auto* const zeros = storage.array<float>(size);
  fill_bytes(context, zeros, 0, size * Index{sizeof(float)});
  context.run(FillProduct<float>{{a, zeros},
                                 {b, zeros},
                                 c.row_indices,
                                 c.column_indices,
                                 spare != nullptr ? static_cast<float*>(spare) : storage.array<float>(c.entries)});
}

void fill_columns(const Context& context, Terms terms, const SparseMatrix& c) {
  check(terms, c);
  if (terms.empty() || c.structure.entries == 0) return;
  const Operands<float> operands(context, terms, false);
  fill_columns(context, operands.left.pattern, operands.right.pattern, c.structure,
               c.structure.entries == unknown_entries ? c.values.data : nullptr);
}

void fill_values(const Context& context, Terms terms, const SparseMatrix& c) {
  check(terms, c);
  if (terms.empty() || c.structure.entries == 0) return;
  with_type(c.values.type, [&]<class T>(T) {
    if (!c.is_plain()) {
      for (const Term& term : terms) {
        context.run(AddToBlocks<T>{scalar<T>(context, term.scale),
                                   term.left ? blocks<const T>(term.left->matrix) : Blocks<const T>{},
                                   blocks<const T>(term.right.matrix), &term != terms.data(), blocks<T>(c)});
      }
      return;
    }
    const void* const scale =
        terms.size() == 1 ? std::exchange(terms[0].scale, nullptr) : nullptr;  // Saves a copy of A.
    const Operands<T> operands(context, terms, true);
    const auto workspace = context.scratch<int>(refill_workspace(c.structure.rows));
    const FillProduct<T> known{operands.left, operands.right, c.structure.row_indices, c.structure.column_indices,
                               c.values.as<T>()};
    context.run(RefillProduct<T>{known, scalar<T>(context, scale), scalar<T>(context, nullptr, 0), workspace.data()});
  });
}

}  // namespace sheaf::sparse
