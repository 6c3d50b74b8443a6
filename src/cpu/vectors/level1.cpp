// Contiguous vectors of the four types go through the vector loops, and all others element by element.
#include "cpu/kernels.hpp"
#include "cpu/reduce.hpp"
#include "cpu/vectors/loops.hpp"
#include "kernels/maps.hpp"

namespace sheaf::cpu {
namespace {

template <class T>
constexpr bool has_loops = std::is_same_v<T, Wide<T>>;

}  // namespace

template <class T>
void run(const Asum<T>& problem) {
  if (problem.x.inc == 1 && problem.n * Index{sizeof(T)} <= short_bytes) {
    return parallel_members(problem.n, problem.count, [&](Index first, Index last) {
      loops<T>().sum_short_members(problem.n, problem.x.batch.after(first), last - first, problem.results + first);
    });
  }
  const auto contiguous = loops<T>().sum_of_magnitudes;
  const auto chunk = [&](Index member, Index begin, Index end) {
    if (problem.x.inc == 1) return contiguous(end - begin, &problem.x(member, begin));
    double sum = 0;
    for (Index i = begin; i < end; ++i) {
      sum += std::fabs(real_part(problem.x(member, i)));
      if constexpr (is_complex<T>) sum += std::fabs(problem.x(member, i).im);
    }
    return sum;
  };
  reduce(problem.n, problem.count, chunk,
         [&](Index member, double sum) { problem.results[member] = static_cast<Real<T>>(sum); });
}

template <class T>
void run(const Nrm2<T>& problem) {
  using Squares = kernels::Squares<Real<Wide<T>>>;
  const auto chunk = [&](Index member, Index begin, Index end) {
    if constexpr (has_loops<T>) {
      if (problem.x.inc == 1) return sum_of_squares(end - begin, &problem.x(member, begin));
    }
    Squares squares{};
    for (Index i = begin; i < end; ++i) add_square(squares, problem.x(member, i));
    return squares;
  };
  reduce(problem.n, problem.count, chunk,
         [&](Index member, const Squares& squares) { problem.results[member] = static_cast<Real<T>>(squares.root()); });
}

template <class T, class Result>
void run(const Dot<T, Result>& problem) {
  using W = Wide<Result>;
  const auto chunk = [&](Index member, Index begin, Index end) {
    if constexpr (std::is_same_v<T, W>) {
      if (problem.x.inc == 1 && problem.y.inc == 1) {
        return loops<T>().dot(end - begin, &problem.x(member, begin), &problem.y(member, begin), problem.conjugates);
      }
    }
    W sum{};
    for (Index i = begin; i < end; ++i) {
      sum +=
          conjugate_if(problem.conjugates, static_cast<W>(problem.x(member, i))) * static_cast<W>(problem.y(member, i));
    }
    return sum;
  };
  reduce(problem.n, problem.count, chunk,
         [&](Index member, W sum) { problem.results[member] = static_cast<Result>(sum); });
}

template <class T>
void run(const Extreme<T>& problem) {
  using Candidate = kernels::Candidate<Real<T>>;
  const auto contiguous = loops<T>().find_extreme;
  const auto chunk = [&](Index member, Index begin, Index end) {
    Candidate best{};
    if (problem.x.inc == 1) {
      best = contiguous(end - begin, &problem.x(member, begin), problem.wants_largest);
      return Candidate{best.rank, best.position + begin};
    }
    for (Index i = begin; i < end; ++i)
      best += {Candidate::rank_of(magnitude(problem.x(member, i)), problem.wants_largest), i};
    return best;
  };
  reduce(problem.n, problem.count, chunk,
         [&](Index member, Candidate best) { problem.store(member, best.position + 1); });
}

template <class T, class Map>
void run(const Pairwise<T, Map>& problem) {
  constexpr Index grain = 1 << 15;
  const Index n = problem.n;
  const auto map = [&](Index member, Index begin, Index end) {
    if constexpr (std::is_same_v<Map, AddScaled<T>>) {
      if (const T alpha = problem.map.alpha.get(); problem.x.inc == 1 && problem.y.inc == 1 && alpha != T{}) {
        return loops<T>().add_scaled(end - begin, alpha, &problem.x(member, begin), &problem.y(member, begin));
      }
    }
    kernels::map_range(problem, member, begin, end);
  };
  // The pieces have a fixed length, since a compiler's vector loop need not round like its tail.
  const Index piece = kernels::must_go_in_order(problem) ? n : std::min(n, reduction_chunk);
  const Index pieces = ceil_div(n, piece);
  parallel_ranges(problem.count * pieces, ceil_div(grain, piece + 16), [&](Index first, Index last) {
    for (Index index = first; index < last; ++index) {
      const Index member = pieces == 1 ? index : index / pieces;
      const Index begin = (index - member * pieces) * piece;
      map(member, begin, std::min(n, begin + piece));
    }
  });
}

#define INSTANTIATE_FOR_ANY(T)       \
  template void run(const Nrm2<T>&); \
  template void run(const Dot<T>&);
#define INSTANTIATE(T)               \
  INSTANTIATE_FOR_ANY(T)             \
  template void run(const Asum<T>&); \
  template void run(const Extreme<T>&);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)
INSTANTIATE_FOR_ANY(Half)
INSTANTIATE_FOR_ANY(BFloat16)
template void run(const Dot<float, double>&);

#define INSTANTIATE_MAP(T, Map) template void run(const Pairwise<T, Map>&);
SHEAF_FOR_ALL_MAPS(INSTANTIATE_MAP)

}  // namespace sheaf::cpu
