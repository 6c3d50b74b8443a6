#include "cpu/simd.hpp"

#include <hwy/targets.h>

#include <cstdint>

#include "core/environment.hpp"
#include "cpu/backend.hpp"

namespace sheaf::cpu {
namespace {

struct InstructionSet {
  const char* name;
  std::int64_t targets;
};

/// In the order of SHEAF_SIMD, best first.
constexpr std::array<InstructionSet, 5> instruction_sets{
    {{"avx512", HWY_AVX3}, {"avx2", HWY_AVX2}, {"sse4", HWY_SSE4}, {"neon", HWY_NEON}, {"portable", 0}}};

std::size_t choose() {
  std::vector<std::string> names{"auto"};
  for (const InstructionSet& set : instruction_sets) names.emplace_back(set.name);
  const std::string wanted = setting("SHEAF_CPU_ISA", names);
  const std::int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  for (std::size_t index = 0; index < instruction_sets.size(); ++index) {
    const auto [name, targets] = instruction_sets.at(index);
    if ((wanted == "auto" || wanted == name) && (usable & targets) == targets) return index;
  }
  fail(Fault::no_device, "SHEAF_CPU_ISA is ", wanted, ", which this processor does not have");
}

}  // namespace

std::size_t simd_choice() {
  static const std::size_t choice = choose();
  return choice;
}

const char* instruction_set() { return instruction_sets.at(simd_choice()).name; }

}  // namespace sheaf::cpu
