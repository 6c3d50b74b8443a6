#include "cuda/device/pools.hpp"

#include "cuda/device/device.hpp"

namespace sheaf::cuda {
namespace {

static_assert(cudaMemPoolReuseFollowEventDependencies == static_cast<int>(PoolAttribute::follows_events) &&
              cudaMemPoolAttrUsedMemHigh == static_cast<int>(PoolAttribute::most_used) &&
              cudaMemAccessFlagsProtReadWrite == static_cast<int>(Access::read_write));

class CudaPools final : public Pools {
 public:
  Pool create(int device, std::size_t limit) override {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    properties.maxSize = limit;
    const Pool pool = obtained(cudaMemPoolCreate, &properties);
    const std::scoped_lock lock(mutex_);
    devices_[pool] = device;
    return pool;
  }

  /// CUDA promises to keep a pool until its last block is freed, but CUDA 13.0 can then crash in a later wait for a
  /// stream. So such a pool is only retired: it gives back its memory, and goes when a later call here finds it empty.
  void destroy(Pool pool) override {
    const std::scoped_lock lock(mutex_);
    const auto made = devices_.find(pool);
    require(made != devices_.end(), Fault::bad_value, "the pool is not from hipMemPoolCreate, or has been destroyed");
    if (current_of(made->second) == pool) make_current(made->second, default_of(made->second));
    set(pool, PoolAttribute::release_threshold, 0);
    retired_.push_back(pool);
    devices_.erase(made);
    std::erase_if(retired_, [&](Pool each) {
      return get(each, PoolAttribute::used) == 0 && cudaMemPoolDestroy(native(each)) == cudaSuccess;
    });
  }

  Pool default_of(int device) override { return obtained(cudaDeviceGetDefaultMemPool, device); }
  Pool current_of(int device) override { return obtained(cudaDeviceGetMemPool, device); }
  void make_current(int device, Pool pool) override { check(cudaDeviceSetMemPool(device, native(pool))); }

  // A switch is an int, and so the first half of these values.
  static_assert(std::endian::native == std::endian::little);

  std::uint64_t get(Pool pool, PoolAttribute attribute) override {
    std::uint64_t value = 0;
    check(cudaMemPoolGetAttribute(native(pool), static_cast<cudaMemPoolAttr>(attribute), &value));
    return value;
  }

  void set(Pool pool, PoolAttribute attribute, std::uint64_t value) override {
    check(cudaMemPoolSetAttribute(native(pool), static_cast<cudaMemPoolAttr>(attribute), &value));
  }

  void trim(Pool pool, std::size_t kept_bytes) override { check(cudaMemPoolTrimTo(native(pool), kept_bytes)); }

  Access access(Pool pool, int device) override {
    cudaMemAccessFlags flags{};
    cudaMemLocation location{cudaMemLocationTypeDevice, device};
    check(cudaMemPoolGetAccess(&flags, native(pool), &location));
    return static_cast<Access>(flags);
  }

  void set_access(Pool pool, int device, Access access) override {
    const cudaMemAccessDesc wanted{{cudaMemLocationTypeDevice, device}, static_cast<cudaMemAccessFlags>(access)};
    check(cudaMemPoolSetAccess(native(pool), &wanted, 1));
  }

 private:
  static Pool obtained(auto function, auto argument) {
    cudaMemPool_t pool = nullptr;
    check(function(&pool, argument));
    return reinterpret_cast<Pool>(pool);
  }

  std::mutex mutex_;
  std::map<Pool, int> devices_;  ///< Of the pools that have been created and not destroyed.
  std::vector<Pool> retired_;
};

}  // namespace

CountingPools* counting_pools() {
  static CountingPools* const instance = []() -> CountingPools* {
    for (int device = 0; device < devices().count(); ++device) {
      if (!has_memory_pools(device)) return new CountingPools;
    }
    return nullptr;
  }();
  return instance;
}

Pools& pools() {
  static Pools& own = *new CudaPools;
  return counting_pools() != nullptr ? *counting_pools() : own;
}

}  // namespace sheaf::cuda
