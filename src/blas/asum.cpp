#include "blas/operations.hpp"

namespace sheaf::blas {

template <class T>
void asum(const Context& context, Asum<T> problem) {
  check_pointer("result", problem.results);
  if (problem.count <= 0) return;
  if (problem.n <= 0 || problem.x.inc <= 0) return context.deliver_zeros(problem.results, problem.count);
  check_pointer("x", problem.x.batch);

  context.deliver(problem.results, problem.count, [&](Real<T>* results) {
    problem.results = results;
    context.run(problem);
  });
}

template void asum(const Context&, Asum<float>);
template void asum(const Context&, Asum<double>);
template void asum(const Context&, Asum<Complex<float>>);
template void asum(const Context&, Asum<Complex<double>>);

}  // namespace sheaf::blas
