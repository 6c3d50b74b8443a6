#include "abi/rocrand/rocrand.hpp"

namespace sheaf::abi {
namespace {

Engine engine_of(rocrand_rng_type type) {
  if (type == ROCRAND_RNG_PSEUDO_DEFAULT || type == ROCRAND_RNG_PSEUDO_XORWOW) return Engine::xorwow;
  if (type == ROCRAND_RNG_PSEUDO_MRG32K3A) return Engine::mrg32k3a;
  if (type == ROCRAND_RNG_PSEUDO_MRG31K3P) return Engine::mrg31k3p;
  if (type == ROCRAND_RNG_PSEUDO_PHILOX4_32_10) return Engine::philox;
  if (type == ROCRAND_RNG_QUASI_DEFAULT || type == ROCRAND_RNG_QUASI_SOBOL32) return Engine::sobol32;
  if (type == ROCRAND_RNG_QUASI_SOBOL64) return Engine::sobol64;
  fail(Fault::not_supported, "rng_type is ", static_cast<int>(type),
       ", but Sheaf has only XORWOW, MRG32K3A, MRG31K3P, PHILOX4_32_10, SOBOL32 and SOBOL64");
}

Engine engine_of(hiprandRngType_t type) {
  if (type == HIPRAND_RNG_PSEUDO_DEFAULT || type == HIPRAND_RNG_PSEUDO_XORWOW) return Engine::xorwow;
  if (type == HIPRAND_RNG_PSEUDO_MRG32K3A) return Engine::mrg32k3a;
  if (type == HIPRAND_RNG_PSEUDO_PHILOX4_32_10) return Engine::philox;
  if (type == HIPRAND_RNG_QUASI_DEFAULT || type == HIPRAND_RNG_QUASI_SOBOL32) return Engine::sobol32;
  if (type == HIPRAND_RNG_QUASI_SOBOL64) return Engine::sobol64;
  fail(Fault::not_supported, "rng_type is ", static_cast<int>(type),
       ", but Sheaf has only XORWOW, MRG32K3A, PHILOX4_32_10, SOBOL32 and SOBOL64");
}

void create(rocrand_generator* generator, auto type, random::Place place) {
  pointee("generator", generator) = nullptr;
  *generator = new rocrand_generator_base_type(engine_of(type), place);
}

bool has_ordering(const random::Generator& generator, int ordering) {
  if (is_sobol(generator.engine())) return ordering == ROCRAND_ORDERING_QUASI_DEFAULT;
  if (ordering == ROCRAND_ORDERING_PSEUDO_SEEDED) return generator.engine() == Engine::xorwow;
  if (ordering == ROCRAND_ORDERING_PSEUDO_DYNAMIC) return generator.place() == random::Place::device;
  return ordering >= ROCRAND_ORDERING_PSEUDO_BEST && ordering <= ROCRAND_ORDERING_PSEUDO_LEGACY;
}

}  // namespace

void create_generator(rocrand_generator* generator, rocrand_rng_type type, random::Place place) {
  create(generator, type, place);
}

void create_generator(rocrand_generator* generator, hiprandRngType_t type, random::Place place) {
  create(generator, type, place);
}

// All orderings give the same numbers.
void set_ordering(rocrand_generator generator, int ordering) {
  require(has_ordering(generator_of(generator), ordering), Fault::bad_value, "order is ", ordering,
          ", which this generator does not have");
  generator->restart();
}

}  // namespace sheaf::abi
