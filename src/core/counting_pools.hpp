// Pools for a device that has none of its own. They keep settings and accounts, and no memory in reserve.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <memory>
#include <mutex>

#include "core/error.hpp"
#include "core/fork_safe_mutex.hpp"
#include "core/pools.hpp"

namespace sheaf {

class CountingPools final : public Pools {
 public:
  Pool create(int device, std::size_t limit) override {
    const std::scoped_lock lock(mutex_);
    return open(device, limit);
  }

  void destroy(Pool pool) override {
    const std::scoped_lock lock(mutex_);
    Choice& choice = choice_of(account_of(pool).device);
    require(pool != choice.standard, Fault::bad_value, "a device's default pool cannot be destroyed");
    if (choice.current == pool) choice.current = choice.standard;
    accounts_.erase(pool);
  }

  Pool default_of(int device) override {
    const std::scoped_lock lock(mutex_);
    return choice_of(device).standard;
  }

  Pool current_of(int device) override {
    const std::scoped_lock lock(mutex_);
    return choice_of(device).current;
  }

  void make_current(int device, Pool pool) override {
    const std::scoped_lock lock(mutex_);
    require(account_of(pool).device == device, Fault::bad_value, "the pool is another device's");
    choice_of(device).current = pool;
  }

  std::uint64_t get(Pool pool, PoolAttribute attribute) override {
    const std::scoped_lock lock(mutex_);
    return account_of(pool)[attribute == PoolAttribute::reserved ? PoolAttribute::used : attribute];
  }

  /// A high-water mark starts again from what is in use.
  void set(Pool pool, PoolAttribute attribute, std::uint64_t value) override {
    const std::scoped_lock lock(mutex_);
    Account& account = account_of(pool);
    account[attribute] = attribute > PoolAttribute::release_threshold ? account[PoolAttribute::used] : value;
  }

  void trim(Pool pool, std::size_t /*kept_bytes*/) override { get(pool, PoolAttribute::reserved); }

  Access access(Pool pool, int device) override {
    const std::scoped_lock lock(mutex_);
    return account_of(pool).device == device ? Access::read_write : Access::none;
  }

  void set_access(Pool pool, int device, Access wanted) override {
    const Access has = access(pool, device);
    require(wanted == has || has == Access::none, Fault::bad_device, "a pool's own device keeps full access to it");
    require(wanted == has, Fault::not_supported, "this GPU has no memory pools that another could reach");
  }

  /// Enters a new block under a pool, or under the device's current one. It throws if there is no room for it.
  void charge(Pool pool, int device, const void* block, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (pool == nullptr) pool = choice_of(device).current;
    Account& account = account_of(pool);
    const std::uint64_t used = account[PoolAttribute::used] + bytes;
    require(account.limit == 0 || used <= account.limit, Fault::out_of_memory, "the pool would have ", used,
            " bytes, but its maxSize is ", account.limit);
    charges_[block] = {pool, account.device, bytes};
    account[PoolAttribute::used] = used;
    for (const auto mark : {PoolAttribute::most_reserved, PoolAttribute::most_used}) {
      account[mark] = std::max(account[mark], used);
    }
  }

  /// For any block that is being freed.
  void refund(const void* block) {
    const std::scoped_lock lock(mutex_);
    if (const auto charge = charges_.find(block); charge != charges_.end()) close(charge);
  }

  /// For a device whose blocks have all been freed.
  void refund_all(int device) {
    const std::scoped_lock lock(mutex_);
    for (auto charge = charges_.begin(); charge != charges_.end();) {
      charge = charge->second.device == device ? close(charge) : std::next(charge);
    }
  }

 private:
  struct Account {
    int device;
    std::size_t limit;
    std::array<std::uint64_t, 8> attributes{1, 1, 1};

    std::uint64_t& operator[](PoolAttribute attribute) { return attributes[static_cast<int>(attribute) - 1]; }
  };

  struct Choice {
    Pool standard;
    Pool current;
  };

  struct Charge {
    Pool pool;
    int device;
    std::size_t bytes;
  };

  using Charges = std::map<const void*, Charge>;

  Pool open(int device, std::size_t limit) {
    const auto pool = std::bit_cast<Pool>(++last_handle_);
    accounts_[pool] = {device, limit};
    return pool;
  }

  Account& account_of(Pool pool) {
    const auto found = accounts_.find(pool);
    require(found != accounts_.end(), Fault::bad_value, "the pool was never created, or has been destroyed");
    return found->second;
  }

  Choice& choice_of(int device) {
    Choice& choice = choices_[device];
    if (choice.standard == nullptr) choice.current = choice.standard = open(device, 0);
    return choice;
  }

  Charges::iterator close(Charges::iterator charge) {
    const auto account = accounts_.find(charge->second.pool);
    if (account != accounts_.end()) account->second[PoolAttribute::used] -= charge->second.bytes;
    return charges_.erase(charge);
  }

  ForkSafeMutex mutex_;
  std::uintptr_t last_handle_ = 0;
  std::map<Pool, Account> accounts_;
  std::map<int, Choice> choices_;
  Charges charges_;
};

}  // namespace sheaf
