#include "cpu/fft/lines.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "cpu/threads/parallel.hpp"
#include "cpu/tuning/fft_tables.hpp"

namespace sheaf::cpu::fft {
namespace {

/// Whether rows follow each other closely enough to be prefetched as one region.
template <class T>
bool are_dense(const Strided<T>& data, Index distance, Index length) {
  return data.is_contiguous() && distance <= 2 * data.step * length;
}

}  // namespace

Loops simplified(Loops loops) {
  std::ranges::sort(loops, std::greater(), [](const FftAxis& axis) {
    return axis.size == 1 ? std::numeric_limits<Index>::max() : std::abs(axis.out_step);
  });
  Loops merged = one_loop(loops[2]);
  int last = 2;
  for (const FftAxis& axis : {loops[1], loops[0]}) {
    FftAxis& inner = merged[last];
    if (axis.in_step == inner.size * inner.in_step && axis.out_step == inner.size * inner.out_step) {
      inner.size *= axis.size;
    } else {
      merged[--last] = axis;
    }
  }
  return merged;
}

template <class T>
void transform_lines(const Lines<T>& lines, const Loops& loops) {
  const BundleKernel<T> kernel = bundle_kernel<T>();
  const Strided<T>& in = lines.request.in;
  const Strided<T>& out = lines.request.out;
  const FftAxis inner = loops[2];
  const Index total = count_of(loops);

  // Columns are copied in vectors only where they lie side by side, so their bundles keep to one run of the inner loop.
  const bool has_columns =
      inner.size >= kernel.lanes && ((inner.in_step <= 2 && in.step > 2) || (inner.out_step <= 2 && out.step > 2));
  const Index slot_bytes = 2 * kernel.lanes * Index{sizeof(T)};
  const Index vectors = smaller(column_run_bytes, bundle_bytes / lines.plan->stages->size) / slot_bytes;
  const Index width = kernel.lanes * (has_columns ? larger(vectors, 1) : 1);
  const Index run = has_columns ? inner.size : total;
  const Index per_run = ceil_div(run, width);

  const bool fetches_in = are_dense(in, inner.in_step, lines.plan->length);
  const bool fetches_out = in.re != out.re && are_dense(out, inner.out_step, lines.plan->length);
  const Index row_bytes = (fetches_in ? inner.in_step : inner.out_step) * Index{sizeof(T)};

  const auto transform = [&](Index begin, Index end) {
    Bundle bundle;
    for (Index index = begin; index < end; ++index) {
      bundle.first = index / per_run * run + index % per_run * width;
      bundle.count = smaller(width, run - index % per_run * width);
      for (Index line = 0; line < bundle.count;) {
        Offsets at = offsets_of(loops, bundle.first + line);
        const Index stop = smaller(bundle.count, line + inner.size - (bundle.first + line) % inner.size);
        for (; line < stop; ++line, at.in += inner.in_step, at.out += inner.out_step) {
          bundle.in[line] = at.in;
          bundle.out[line] = at.out;
        }
      }
      bundle.upcoming = {nullptr, fetches_out ? out.re + bundle.out[0] : nullptr, bundle.count * row_bytes};
      if (fetches_in && index + 1 < end) bundle.upcoming.in = in.re + offsets_of(loops, bundle.first + bundle.count).in;
      kernel.transform(lines, bundle);
    }
  };
  const Index bundles = total / run * per_run;
  const double cycles = lines.plan->cycles * static_cast<double>(ceil_div(total, kernel.lanes));
  const auto team = static_cast<int>(smaller(bundles, team_for(cycles, grain_cycles)));
  parallel_ranges(bundles, team, help_for(cycles, grain_cycles, team), transform);
}

template void transform_lines(const Lines<float>&, const Loops&);
template void transform_lines(const Lines<double>&, const Loops&);

}  // namespace sheaf::cpu::fft
