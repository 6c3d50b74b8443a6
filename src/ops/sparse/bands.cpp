// The tridiagonal and pentadiagonal solvers.
#include "ops/sparse/operations.hpp"

namespace sheaf::sparse {

void solve_bands(const Context& context, Systems systems, Index order, Index count,
                 std::initializer_list<Values> diagonals, Values x, Index distance, bool must_pivot) {
  const bool is_interleaved = systems == Systems::interleaved;
  const Index least = is_interleaved ? count : order;
  require(distance >= least, Fault::bad_size, systems == Systems::one_matrix ? "ldb" : "batchStride", " is ", distance,
          is_interleaved ? ", but the number of systems is " : ", but m is ", least);
  if (order == 0 || count == 0) return;
  with_type(x.type, [&]<class T>(T) {
    const Matrix<T> sides = is_interleaved ? Matrix<T>{x.as<T>(), distance, 1} : Matrix<T>{x.as<T>(), 1, distance};
    SolveBands<T> problem{order,
                          count,
                          static_cast<int>(diagonals.size() / 2),
                          {},
                          systems == Systems::one_matrix ? 0 : sides.column_step,
                          sides,
                          must_pivot};
    std::ranges::transform(diagonals, problem.diagonals, &Values::as<T>);
    context.run(problem);
  });
}

}  // namespace sheaf::sparse
