// What the entry points of rocRAND and hipRAND forward to. Their generators are of one type.
#pragma once

#include <hiprand/hiprand.h>

#include "abi/arguments.hpp"
#include "ops/random/generator.hpp"

struct rocrand_generator_base_type : sheaf::random::Generator {
  using Generator::Generator;
};

namespace sheaf::abi {

inline random::Generator& generator_of(rocrand_generator generator) {
  require(generator != nullptr, Fault::null_handle, "generator is null");
  return *generator;
}

void create_generator(rocrand_generator* generator, rocrand_rng_type type, random::Place place);
void create_generator(rocrand_generator* generator, hiprandRngType_t type, random::Place place);
inline void destroy_generator(rocrand_generator generator) { delete generator; }

/// The two libraries number their orderings alike.
void set_ordering(rocrand_generator generator, int ordering);

inline void refuse_four_seeds(rocrand_generator generator, const uint4& /*seed*/) {
  generator_of(generator);
  fail(Fault::not_supported, "only LFSR113 has four seeds");
}

inline void rocrand_version(int* version) { pointee("version", version) = ROCRAND_VERSION; }

}  // namespace sheaf::abi
