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

/// Deals the lines to vectors, in order.
class Cursor {
 public:
  Cursor(const Loops& loops, Index line)
      : loops_(loops),
        line_(line),
        end_(count_of(loops)),
        left_(loops[2].size - line % loops[2].size),
        at_(offsets_of(loops, line)) {}

  Offsets next() const { return at_; }

  /// Unless it `straddles`, a vector ends with the inner loop.
  void add_vector(Bundle& bundle, Index lanes, bool straddles) {
    const FftAxis inner = loops_[2];
    Index* const in = &bundle.in.offsets[bundle.vectors * lanes];
    Index* const out = &bundle.out.offsets[bundle.vectors * lanes];
    const Index count = smaller(lanes, straddles ? end_ - line_ : left_);
    for (Index lane = 0; lane < count;) {
      const Index run = smaller(count - lane, left_);
      Offsets at = at_;
      for (const Index stop = lane + run; lane < stop; ++lane, at.in += inner.in_step, at.out += inner.out_step) {
        in[lane] = at.in;
        out[lane] = at.out;
      }
      line_ += run;
      left_ -= run;
      at_ = left_ > 0 ? at : offsets_of(loops_, line_);
      if (left_ == 0) left_ = inner.size;
    }
    std::fill(in + count, in + lanes, in[count - 1]);
    std::fill(out + count, out + lanes, out[count - 1]);
    bundle.lines[bundle.vectors++] = count;
  }

 private:
  const Loops& loops_;
  Index line_;
  Index end_;
  Index left_;  ///< In the inner loop.
  Offsets at_;
};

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

  // Columns are copied in vectors only where they lie side by side, so their vectors keep to one run of the inner loop.
  const bool has_columns = (inner.in_step <= 2 && in.step > 2) || (inner.out_step <= 2 && out.step > 2);
  const bool straddles = total > inner.size && !(has_columns && inner.size >= kernel.lanes);
  const Index run = straddles ? total : inner.size;
  const Index per_run = ceil_div(run, kernel.lanes);
  const Index vectors = total / run * per_run;

  const Index slot_bytes = 2 * kernel.lanes * Index{sizeof(T)};
  const Index size = lines.plan->stages->size;
  const Index bytes = larger(short_bundle_bytes, has_columns ? smaller(column_run_bytes * size, bundle_bytes) : 0);
  const Index width = std::clamp<Index>(bytes / (size * slot_bytes), 1, Bundle::most_vectors);
  const Index bundles = ceil_div(vectors, width);

  const bool fetches_in = are_dense(in, inner.in_step, lines.plan->length);
  const bool fetches_out = in.re != out.re && are_dense(out, inner.out_step, lines.plan->length);
  const Index row_bytes =
      fetches_in || fetches_out ? (fetches_in ? inner.in_step : inner.out_step) * Index{sizeof(T)} : 0;

  const auto transform = [&](Index begin, Index end) {
    Cursor cursor(loops, begin * width / per_run * run + begin * width % per_run * kernel.lanes);
    Bundle bundle;
    bundle.in.distance = straddles ? 0 : inner.in_step;
    bundle.out.distance = straddles ? 0 : inner.out_step;
    for (Index index = begin; index < end; ++index) {
      bundle.first = index * width;
      bundle.vectors = 0;
      while (bundle.vectors < smaller(width, vectors - bundle.first))
        cursor.add_vector(bundle, kernel.lanes, straddles);
      bundle.upcoming = {fetches_in && index + 1 < end ? in.re + cursor.next().in : nullptr,
                         fetches_out ? out.re + bundle.out.offsets[0] : nullptr,
                         bundle.vectors * kernel.lanes * row_bytes};
      kernel.transform(lines, bundle);
    }
  };
  const double cycles = lines.plan->cycles * static_cast<double>(vectors);
  const auto team = static_cast<int>(smaller(bundles, team_for(cycles, grain_cycles)));
  parallel_ranges(bundles, team, help_for(cycles, grain_cycles, team), transform);
}

template void transform_lines(const Lines<float>&, const Loops&);
template void transform_lines(const Lines<double>&, const Loops&);

}  // namespace sheaf::cpu::fft
