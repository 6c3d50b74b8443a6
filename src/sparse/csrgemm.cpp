#include <algorithm>

#include "sparse/operations.hpp"
#include "sparse/oriented.hpp"

namespace sheaf::sparse {
namespace {

bool is_empty(const ProductArguments& product) {
  return product.m == 0 || product.n == 0 || product.k == 0 || product.a.entries == 0 || product.b.entries == 0;
}

void check(const ProductArguments& product) {
  const auto& [op_a, op_b, m, n, k, a, b, c] = product;
  check_size("m", m);
  check_size("n", n);
  check_size("k", k);
  check_size("nnzA", a.entries);
  check_size("nnzB", b.entries);
  check_pointer("descrA", a.descriptor);
  check_pointer("descrB", b.descriptor);
  check_pointer("descrC", c);
  if (stored_rows(op_a, m, k) > 0) check_pointer("csrRowPtrA", a.row_starts);
  if (stored_rows(op_b, k, n) > 0) check_pointer("csrRowPtrB", b.row_starts);
  if (a.entries > 0) check_pointer("csrColIndA", a.column_indices);
  if (b.entries > 0) check_pointer("csrColIndB", b.column_indices);
}

void require_general(const ProductArguments& product) {
  const auto check_type = [](const char* name, const Descriptor* descriptor) {
    require(descriptor->type == MatrixType::general, Fault::not_supported, name,
            " does not describe a general matrix, and sparse products take no other type");
  };
  check_type("descrA", product.a.descriptor);
  check_type("descrB", product.b.descriptor);
  check_type("descrC", product.c);
}

}  // namespace

void csrgemm_count(const Context& context, const ProductArguments& product, int* row_starts, int* entries) {
  check(product);
  if (product.m > 0) check_pointer("csrRowPtrC", row_starts);
  check_pointer("nnzTotalDevHostPtr", entries);
  const int base = product.c->base();
  if (is_empty(product)) {
    if (product.m > 0) context.run(EmptyRows{product.m, base, row_starts});
    return context.deliver_zeros(entries, 1);
  }
  require_general(product);

  const OrientedPattern a(context, product.op_a, product.m, product.k, product.a);
  const OrientedPattern b(context, product.op_b, product.k, product.n, product.b);
  const auto total = context.scratch<Index>(1);
  const Index limit = most_entries(base);
  context.run(CountProduct{a.pattern(), b.pattern(), base, row_starts, total.data()});

  const bool on_device = context.pointer_mode == runtime::PointerMode::device;
  if (on_device) {
    context.run(NarrowCount{total.data(), limit, entries});
    // Waiting only serves to report an overflow. Under capture, the count of -1 has to do that.
    const Index bound = std::min(product.m * product.n, product.a.entries * product.b.entries);
    if (bound <= limit || context.is_capturing()) return;
  }
  const Index found = context.fetch(total.data());
  require(found <= limit, Fault::bad_size, "the product has ", found, " entries, but 32-bit row pointers hold at most ",
          limit);
  if (!on_device) *entries = static_cast<int>(found);
}

template <class T>
void csrgemm(const Context& context, const ProductArguments& product, ProductValues<T> values, const int* row_starts,
             int* column_indices) {
  check(product);
  if (product.a.entries > 0) check_pointer("csrValA", values.a);
  if (product.b.entries > 0) check_pointer("csrValB", values.b);
  if (product.m > 0) check_pointer("csrRowPtrC", row_starts);
  if (is_empty(product)) return;
  require_general(product);
  const int base = product.c->base();
  // Operands with entries can still have a product with none, whose arrays may be null.
  if ((values.c == nullptr || column_indices == nullptr) && context.fetch(row_starts + product.m) == base) return;
  check_pointer("csrValC", values.c);
  check_pointer("csrColIndC", column_indices);

  const OrientedMatrix<T> a(context, product.op_a, product.m, product.k, product.a, values.a);
  const OrientedMatrix<T> b(context, product.op_b, product.k, product.n, product.b, values.b);
  context.run(FillProduct<T>{a.csr(), b.csr(), base, row_starts, column_indices, values.c});
}

template void csrgemm(const Context&, const ProductArguments&, ProductValues<float>, const int*, int*);
template void csrgemm(const Context&, const ProductArguments&, ProductValues<double>, const int*, int*);
template void csrgemm(const Context&, const ProductArguments&, ProductValues<Complex<float>>, const int*, int*);
template void csrgemm(const Context&, const ProductArguments&, ProductValues<Complex<double>>, const int*, int*);

}  // namespace sheaf::sparse
