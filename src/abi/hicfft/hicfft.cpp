#include "abi/hicfft/hicfft.hpp"

#include <map>
#include <mutex>

#include "abi/products.hpp"
#include "core/fork_safe_mutex.hpp"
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

class PlanCache {
 public:
  using Key = std::pair<int, std::size_t>;  ///< The resolution, and the size of a real.

  std::shared_ptr<const RaggedFftPlan> find(const Key& key, std::vector<Latitude> latitudes) {
    const std::scoped_lock lock(mutex_);
    auto& cached = plans_[key];
    if (cached == nullptr || cached->latitudes != latitudes) cached = fft::plan_ragged(std::move(latitudes));
    return cached;
  }

  void forget(int resolution) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(plans_, [&](const auto& entry) { return entry.first.first == resolution; });
  }

 private:
  ForkSafeMutex mutex_;
  std::map<Key, std::shared_ptr<const RaggedFftPlan>> plans_;
};

PlanCache& plans() {
  static PlanCache& cache = *new PlanCache;  // Never destroyed: by then the device may be gone.
  return cache;
}

}  // namespace

template <class T>
void hicfft(int resolution, const RaggedShape& shape, RaggedFft<T> problem) {
  const runtime::Context context;
  check_size("fields", problem.fields);
  check_size("count", shape.count);
  if (problem.fields == 0 || shape.count == 0) return;

  problem.plan = plans().find({resolution, sizeof(T)}, latitudes_of(context, shape));
  fft::ragged(context, problem);
  context.backend.streams.synchronize(context.stream);
}

template void hicfft(int, const RaggedShape&, RaggedFft<float>);
template void hicfft(int, const RaggedShape&, RaggedFft<double>);

void forget_fft_plans(int resolution) { plans().forget(resolution); }

}  // namespace sheaf::abi
