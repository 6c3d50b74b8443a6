#include "ops/sparse/hybrid.hpp"

#include "ops/sparse/counts.hpp"
#include "ops/sparse/operations.hpp"

namespace sheaf::sparse {

void Hybrid::assign(const Context& context, const SparseMatrix& a, Partition partition, Index width) {
  require_general("descr", a);
  Storage storage = Storage::lasting(context);
  SparseMatrix source = a;
  const Index rows = a.structure.rows;
  const Index entries = source.structure.entries = entries_of(context, a);
  check_arrays("the matrix", source);
  if (entries > 0 && partition != Partition::automatic) {
    const Index limit = 2 * (entries - 1) / rows + 1;
    if (partition == Partition::longest_row) width = find_width(context, source);
    require(width >= 0 && width <= limit, Fault::bad_value, "the width of the part in ELL is ", width,
            ", but must be from 0 to ", limit);
  }
  const SparseMatrix copy{{Format::csr, rows, a.structure.columns, entries, indices(storage.array<int>(rows + 1)),
                           indices(storage.array<int>(entries))},
                          storage.values(a.values.type, entries)};
  copy_entries(context, source, copy);
  storage.retain(context);
  wait_unless_captured(context);  // Later calls may come on any stream.
  storage_ = std::make_shared<const Storage>(std::move(storage));
  matrix_ = copy;
}

void Hybrid::check_usable(ValueType type) const {
  require(storage_ != nullptr, Fault::bad_value, "the hybrid matrix has not been through csr2hyb");
  require(!storage_->is_lost(), Fault::bad_value, "the device has been reset since csr2hyb");
  require(type == matrix_.values.type, Fault::bad_value, "the hybrid matrix was made in another precision");
}

void Hybrid::multiply(const Context& context, Op op, const void* alpha, const Descriptor& properties, Values x,
                      const void* beta, Values y) const {
  require_general("descr", {{}, {}, properties});
  check_usable(y.type);
  const Sparsity shape = matrix_.after(op);
  sparse::multiply(context, op, Op::none, alpha, matrix_, as_column({shape.columns, x}), beta,
                   as_column({shape.rows, y}), y.type);
  storage_->retain(context);
}

void Hybrid::to_csr(const Context& context, const SparseMatrix& c) const {
  check_usable(c.values.type);
  check_arrays("the result", c);
  copy_entries(context, matrix_, c);
  storage_->retain(context);
}

}  // namespace sheaf::sparse
