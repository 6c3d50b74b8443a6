#include "abi/hicfft/hicfft.hpp"

#include "abi/plan_cache.hpp"
#include "abi/products.hpp"
#include "ops/fft/ragged.hpp"

namespace sheaf::abi {
namespace {

std::vector<Latitude> latitudes_of(const runtime::Context& context, const RaggedShape& shape) {
  const auto& [lengths, offsets, count] = shape;
  check_pointer("lengths", lengths);
  check_pointer("offsets", offsets);
  if (context.backend.is_checked) {
    audit_array(context, "lengths", lengths, count, check::Reader::host);
    audit_array(context, "offsets", offsets, Index{count} + 1, check::Reader::host);
  }
  check_size("offsets[0]", offsets[0]);
  std::vector<Latitude> latitudes(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) {
    require(offsets[i + 1] >= offsets[i], Fault::bad_size, "offsets[", i + 1, "] is ", offsets[i + 1],
            ", which is less than the ", offsets[i], " before it");
    latitudes[i] = {lengths[i], offsets[i], offsets[i + 1] - offsets[i]};
  }
  return latitudes;
}

/// By the resolution, and the size of a real.
using Plans = PlanCache<std::tuple<int, std::size_t>, RaggedFftPlan>;

}  // namespace

template <class T>
void hicfft(int resolution, const RaggedShape& shape, RaggedFft<T> problem) {
  const runtime::Context context;
  check_size("fields", problem.fields);
  check_size("count", shape.count);
  if (problem.fields == 0 || shape.count == 0) return;

  std::vector<Latitude> latitudes = latitudes_of(context, shape);
  problem.plan = Plans::instance().find(
      {resolution, sizeof(T)}, [&](const RaggedFftPlan& kept) { return kept.latitudes == latitudes; },
      [&] { return fft::plan_ragged(std::move(latitudes)); });
  fft::ragged(context, problem);
  context.backend.streams.synchronize(context.stream);
}

template void hicfft(int, const RaggedShape&, RaggedFft<float>);
template void hicfft(int, const RaggedShape&, RaggedFft<double>);

void forget_fft_plans(int resolution) { Plans::instance().forget(resolution); }

}  // namespace sheaf::abi
