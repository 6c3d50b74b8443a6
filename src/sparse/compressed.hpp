// Any sparse matrix as the products, solves and factorisations want it: CSR with 32-bit indices.
#pragma once

#include "sparse/storage.hpp"

namespace sheaf::sparse {

struct Compressed {
  CsrPattern pattern{};
  const int* origins = nullptr;  ///< If the entries had to move, the position of each in the caller's arrays.

  /// For a later call on the same structure. Where the caller's arrays serve as they are, they may have moved.
  CsrPattern pattern_of(const Sparsity& structure) const;
};

/// Entries of one row keep their order.
Compressed compress(const Context& context, Storage& storage, const Sparsity& structure);

/// out[i] = in[origins[i]]
void gather_values(const Context& context, Index n, const int* origins, Values in, Values out, bool conjugates = false);

void require_32_bits(const char* what, Index size);

}  // namespace sheaf::sparse
