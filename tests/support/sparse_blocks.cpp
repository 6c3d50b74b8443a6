#include "support/sparse_blocks.hpp"

#include <cstring>
#include <list>

#include "support/pages.hpp"

namespace sheaf::test::sparse {
namespace {

struct Block {
  Block(std::size_t size, bool is_on_device, bool at_end) : bytes(size), on_device(is_on_device), pages(size, at_end) {}

  std::size_t bytes;
  bool on_device;
  Fenced pages;
};

bool has_fences = false;
std::list<Block> blocks;
Random sides;

std::shared_ptr<void> fenced(std::size_t bytes, bool on_device) {
  const auto block = blocks.emplace(blocks.end(), bytes, on_device, sides.integer(0, 3) > 0);
  return {block->pages.data(), [block](void* /*data*/) { blocks.erase(block); }};
}

std::shared_ptr<void> banded(std::size_t bytes, bool on_device) {
  static const std::vector<char> band(64, 0x5a);
  void* block = nullptr;
  if (on_device) ok(hipMalloc(&block, bytes + band.size()));
  if (!on_device) block = ::operator new(bytes + band.size());
  ok(hipMemcpy(static_cast<char*>(block) + bytes, band.data(), band.size(), hipMemcpyDefault));
  return {block, [=](void* owned) {
            std::vector<char> found(band.size());
            EXPECT_EQ(hipMemcpy(found.data(), static_cast<char*>(owned) + bytes, band.size(), hipMemcpyDefault), 0);
            EXPECT_TRUE(found == band) << "something was written past " << bytes << " bytes";
            if (!on_device) return ::operator delete(owned);
            EXPECT_EQ(hipFree(owned), hipSuccess);
          }};
}

}  // namespace

std::shared_ptr<void> guarded(std::size_t bytes, bool on_device) {
  return has_fences ? fenced(bytes, on_device) : banded(bytes, on_device);
}

void with_fences(const std::function<void()>& work) {
  sides = Random();
  has_fences = true;
  work();
  has_fences = false;
}

std::function<void()> remember_blocks() {
  std::vector<std::pair<void*, std::string>> contents;
  for (const Block& block : blocks) {
    contents.emplace_back(block.pages.data(), std::string(static_cast<char*>(block.pages.data()), block.bytes));
  }
  return [contents] {
    for (const auto& [data, bytes] : contents) std::memcpy(data, bytes.data(), bytes.size());
  };
}

void without_each_block(const std::function<void()>& work) {
  const auto restore = remember_blocks();
  for (const Block& block : blocks) {
    if (block.on_device) block.pages.withdraw_for(work);
    restore();
  }
}

void without_blocks(const std::function<void()>& work) {
  std::function<void()> nested = work;
  for (const Block& block : blocks) {
    if (block.on_device) nested = [&block, inner = std::move(nested)] { block.pages.withdraw_for(inner); };
  }
  nested();
}

}  // namespace sheaf::test::sparse
