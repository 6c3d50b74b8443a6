// The sparse problems. Kernels see operands with at least one entry, unless a problem says otherwise.
#pragma once

#include "core/kernel_table.hpp"
#include "core/problems/sparse_blocks.hpp"
#include "core/problems/sparse_dense.hpp"
#include "core/problems/sparse_formats.hpp"
#include "core/problems/sparse_products.hpp"
#include "core/problems/sparse_solvers.hpp"

namespace sheaf {

struct SparseKernels
    : Joined<AllKernels<FillProduct, RefillProduct, JoinBlocks>, KernelsFor<CountProduct, NarrowCount, ListTerms>,
             AllKernels<BlockMultiply, ExpandBlocks, AddToBlocks, FillSlots, PadDiagonal, GatherRuns>,
             KernelsFor<CountBlocks, Coarsen>, RealKernels<SelectDigit>,
             AllKernels<SparseExchange, SparseDot, SparseGemv, Blend, SparseMultiply, SampleProduct>,
             AllKernels<SparseSolve, IncompleteLu, IncompleteCholesky, SolveBands>, KernelsFor<FindLevels, FindColours>,
             AllKernels<CountKept, CopyKept, AddToDense>,
             KernelsFor<Sequence, CopyIndices, ExpandRows, FindStarts, ScanCounts, SortByKey>> {};

}  // namespace sheaf
