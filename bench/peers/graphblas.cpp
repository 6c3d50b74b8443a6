// SuiteSparse:GraphBLAS. It sorts a result's rows only when asked to finish it, so the time includes that.
#include <GraphBLAS.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "peers.hpp"

namespace sheaf::bench {
namespace {

using Indices = std::vector<GrB_Index>;

void graphblas_ok(GrB_Info info) {
  if (info != GrB_SUCCESS) throw std::runtime_error("GraphBLAS failed with status " + std::to_string(info));
}

std::shared_ptr<GB_Matrix_opaque> own(GrB_Matrix matrix) {
  return {matrix, [](GrB_Matrix owned) { GrB_Matrix_free(&owned); }};
}

Contestants square(const Square& x) {
  static const GrB_Info started = GrB_init(GrB_NONBLOCKING);
  graphblas_ok(started);
  const Indices starts(x.a.starts, x.a.starts + x.rows + 1);
  const Indices columns(x.a.columns, x.a.columns + x.a.entries);
  GrB_Matrix imported = nullptr;
  graphblas_ok(GrB_Matrix_import_FP64(&imported, GrB_FP64, x.rows, x.rows, starts.data(), columns.data(), x.a.values,
                                      starts.size(), columns.size(), columns.size(), GrB_CSR_FORMAT));
  const auto a = own(imported);
  graphblas_ok(GrB_Matrix_wait(a.get(), GrB_MATERIALIZE));

  const auto c = std::make_shared<std::shared_ptr<GB_Matrix_opaque>>();
  const auto multiply = [=] {
    GrB_Matrix made = nullptr;
    graphblas_ok(GrB_Matrix_new(&made, GrB_FP64, x.rows, x.rows));
    *c = own(made);
    graphblas_ok(
        GxB_Matrix_Option_set_INT32(made, GxB_SPARSITY_CONTROL, GxB_SPARSE));  // CSR, like the others' results.
    graphblas_ok(GrB_mxm(made, nullptr, nullptr, GrB_PLUS_TIMES_SEMIRING_FP64, a.get(), a.get(), nullptr));
    graphblas_ok(GrB_Matrix_wait(made, GrB_MATERIALIZE));
  };
  const auto deliver = [=] {
    const auto entries = static_cast<GrB_Index>(x.c.entries);
    GrB_Index sizes[] = {x.rows + GrB_Index{1}, entries, entries};
    Indices c_starts(sizes[0]);
    Indices c_columns(sizes[1]);
    graphblas_ok(GrB_Matrix_export_FP64(c_starts.data(), c_columns.data(), x.c.values, &sizes[0], &sizes[1], &sizes[2],
                                        GrB_CSR_FORMAT, c->get()));
    std::ranges::copy(c_starts, x.c.starts);
    std::ranges::copy(c_columns, x.c.columns);
  };
  return {{"GraphBLAS", multiply, deliver}};
}

const Peer<Square> square_double("cpu", square);
const Description description("cpu", [] {
  return "GraphBLAS " + std::to_string(GxB_IMPLEMENTATION_MAJOR) + "." + std::to_string(GxB_IMPLEMENTATION_MINOR);
});

}  // namespace
}  // namespace sheaf::bench
