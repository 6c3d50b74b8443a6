// The block and ELL formats: their views, and their way to and from CSR.
#pragma once

#include "core/block_rows.hpp"
#include "ops/sparse/storage.hpp"

namespace sheaf::sparse {

/// Of a matrix that is stored by rows.
BlockRows block_rows(const SparseMatrix& a);

template <class T>
Blocks<T> blocks(const SparseMatrix& a) {
  return {block_rows(a), a.values.as<T>()};
}

/// What becomes of ELL's padding in a copy as CSR. Either way nothing has to be counted on the host.
enum class Padding {
  dropped,  ///< The copy's number of entries is only a bound.
  kept,     ///< It lies in one more column.
};

/// A matrix of blocks, or ELL, as CSR in `storage`.
SparseMatrix expanded(const Context& context, Storage& storage, const SparseMatrix& a, bool with_values = true,
                      Padding padding = Padding::dropped);

/// Gives `a` the values of its expansion, whose padding was dropped.
void store_expanded(const Context& context, const SparseMatrix& expansion, const SparseMatrix& a);

/// `c` is CSR, and gets every element of the blocks.
void blocks_to_csr(const Context& context, const SparseMatrix& a, const SparseMatrix& c);

/// The two stages that give `c` the elements of `a`, which is CSR or has blocks of any shape.
void count_blocks(const Context& context, const SparseMatrix& a, const SparseMatrix& c, int* total);
Index count_blocks(const Context& context, const SparseMatrix& a, const SparseMatrix& c);
void fill_blocks(const Context& context, const SparseMatrix& a, const SparseMatrix& c);

/// Sets the diagonal beyond row `rows` to a value, which is on the host.
void pad_diagonal(const Context& context, const SparseMatrix& a, Index rows, const void* value);

/// The length of CSR's longest row, where the pointer mode says, or on the host.
void find_width(const Context& context, const SparseMatrix& a, int* width);
Index find_width(const Context& context, const SparseMatrix& a);
void csr_to_ell(const Context& context, const SparseMatrix& a, const SparseMatrix& c);

/// The two stages from ELL to CSR.
void count_slots(const Context& context, const SparseMatrix& a, const SparseMatrix& c, int* total);
void ell_to_csr(const Context& context, const SparseMatrix& a, const SparseMatrix& c);

}  // namespace sheaf::sparse
