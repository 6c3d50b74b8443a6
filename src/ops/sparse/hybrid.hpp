// The hybrid format. A program cannot see inside it, so it is a copy in CSR, whose product is the fastest here.
#pragma once

#include "ops/sparse/storage.hpp"

namespace sheaf::sparse {

/// How ROCm would choose the width of the part in ELL.
enum class Partition { automatic, user, longest_row };

class Hybrid {
 public:
  Index rows() const { return matrix_.structure.rows; }
  Index columns() const { return matrix_.structure.columns; }
  Index entries() const { return matrix_.structure.entries; }

  void assign(const Context& context, const SparseMatrix& a, Partition partition, Index width);
  void multiply(const Context& context, Op op, const void* alpha, const Descriptor& properties, Values x,
                const void* beta, Values y) const;
  void to_csr(const Context& context, const SparseMatrix& c) const;

 private:
  void check_usable(ValueType type) const;

  SparseMatrix matrix_{};
  std::shared_ptr<const Storage> storage_;  ///< Copies share it, since it never changes.
};

}  // namespace sheaf::sparse
