// The colouring of a symmetric pattern's graph.
#include "ops/sparse/operations.hpp"

namespace sheaf::sparse {

void colour(const Context& context, const SparseMatrix& a, int* count, int* colours, int* order) {
  require_general("descr", a);
  context.require_waiting_allowed();
  const Index rows = a.structure.rows;
  if (rows == 0) {
    *count = 0;
    return;
  }
  Storage storage(context);
  int* const found = storage.array<int>(1);
  fill_bytes(context, found, 0, sizeof(int));
  context.run(FindColours{{compress(context, storage, a.structure).pattern, false, true, nullptr}, colours, found});
  const int used = context.fetch(found);
  if (order != nullptr) context.run(SortByKey{rows, colours, 0, used, order, nullptr});
  wait_unless_captured(context);
  *count = used;
}

}  // namespace sheaf::sparse
