// What a Fourier transform's plan says: the sizes, and where the elements lie. A plan serves one precision, and holds
// no address of an operand.
#pragma once

#include <utility>
#include <vector>

#include "core/schedule_cache.hpp"

namespace sheaf {

enum class FftDomain { complex, real_to_complex, complex_to_real };

/// One dimension of the data. Its steps count the elements of each side: reals if that side is real or planar, and
/// otherwise complex numbers.
struct FftAxis {
  Index size;
  Index in_step;
  Index out_step;

  bool operator==(const FftAxis&) const = default;
};

/// The batch, and then one to three dimensions. Every size is positive, and no two outputs overlap. A real transform
/// has the real side's sizes, and its complex side has size / 2 + 1 elements in the last dimension.
using FftAxes = std::vector<FftAxis>;

struct FftLayout {
  FftDomain domain;
  /// A placement that the plan does not serve has no axes. If it serves both, they are the same or both packed.
  FftAxes out_of_place;
  FftAxes in_place;
  bool in_is_planar = false;
  bool out_is_planar = false;
  bool inputs_overlap = false;  ///< Out of place, some of them share an address, so none may be overwritten.
};

class FftPlan : public ScheduleCache {
 public:
  explicit FftPlan(FftLayout described) : layout(std::move(described)) {}

  const FftLayout layout;
};

/// With F fields, row f of a latitude starts F offset + f pitch reals into either array. It has room for the
/// length / 2 + 1 modes.
struct Latitude {
  Index length;
  Index offset;
  Index pitch;

  bool operator==(const Latitude&) const = default;
};

/// At least one latitude, each of a positive length. The plan serves both directions and any number of fields.
class RaggedFftPlan : public ScheduleCache {
 public:
  explicit RaggedFftPlan(std::vector<Latitude> list) : latitudes(std::move(list)) {}

  const std::vector<Latitude> latitudes;
};

}  // namespace sheaf
