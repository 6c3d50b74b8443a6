"""rocRAND and hipRAND, which spell the same functions in two ways."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from api.dialects.dialect import camel_case
from api.model import Enum, Function, Library, Role, plain, with_role
from api.routines.routine import Form

INTEGERS = {
    "": "unsigned int",
    "_char": "unsigned char",
    "_short": "unsigned short",
    "_long_long": "unsigned long long",
}
ORDERINGS = "PSEUDO_BEST=100 PSEUDO_DEFAULT PSEUDO_SEEDED PSEUDO_LEGACY PSEUDO_DYNAMIC QUASI_DEFAULT=201"
VECTOR_SETS = """
    DIRECTION_VECTORS_32_JOEKUO6=101 SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6 DIRECTION_VECTORS_64_JOEKUO6
    SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6
"""
LEFT_OUT = (
    "[Random numbers](random.md) lists the generators, and the functions for kernels. Missing: half precision, "
    "discrete distributions, the tables of direction vectors, and the C++ classes."
)

HIP_NAMES = {
    "create_generator_host_blocking": "create_generator_host",
    "initialize_generator": "generate_seeds",
    "set_seed": "set_pseudo_random_generator_seed",
    "set_offset": "set_generator_offset",
    "set_ordering": "set_generator_ordering",
}


def statuses(null_generator: str) -> tuple[tuple[str, str], ...]:
    return (
        (null_generator, "null_handle illegal_state"),
        ("ALLOCATION_FAILED", "out_of_memory"),
        ("TYPE_ERROR", "not_supported bad_enumerator"),
        ("OUT_OF_RANGE", "bad_value null_pointer bad_pointer"),
        ("LENGTH_NOT_MULTIPLE", "bad_size"),
        ("LAUNCH_FAILURE", "bad_resource illegal_address launch_failure"),
        ("INTERNAL_ERROR", ""),
    )


def functions(name: Callable[[str], str], generator: str, rng_type: str, ordering: str) -> Iterator[Function]:
    """`name` spells rocRAND's words, such as set_seed."""

    def method(words: str, params: str, call: str, family: str = "settings") -> Function:
        declaration = f"{name(words)}({generator} generator{params and ', '}{params})"
        return plain(declaration, f"abi::generator_of(generator).{call}", family=family)

    def generate(kind: str, value: str, distribution: str, params: str = "") -> Function:
        call = f"generate({distribution}, output_data, n)"
        function = method(f"generate{kind}", f"{value}* output_data, size_t n{params}", call, "generation")
        return with_role(function, Role.ARRAY, "output_data")

    for words, place in (("create_generator", "device"), ("create_generator_host_blocking", "host_at_once")):
        yield creation(name(words), generator, rng_type, place)
    yield plain(f"{name('destroy_generator')}({generator} generator)", "abi::destroy_generator", family="generators")
    yield method("initialize_generator", "", "prepare()", "generators")
    yield method("set_stream", "hipStream_t stream", "set_stream(abi::inner(stream))")
    yield method("set_seed", "unsigned long long seed", "set_seed(seed)")
    yield method("set_offset", "unsigned long long offset", "set_offset(offset)")
    yield method("set_quasi_random_generator_dimensions", "unsigned int dimensions", "set_dimensions(dimensions)")
    yield plain(
        f"{name('set_ordering')}({generator} generator, {ordering} order)", "abi::set_ordering", family="settings"
    )
    for kind, integer in INTEGERS.items():
        yield generate(kind, integer, f"RandomBits<{integer}>{{}}")
    for kind, real in (("", "float"), ("_double", "double")):
        moments = f", {real} mean, {real} stddev"
        yield generate(f"_uniform{kind}", real, f"Uniform<{real}>{{}}")
        yield generate(f"_normal{kind}", real, f"Normal<{real}>{{mean, stddev, false}}", moments)
        yield generate(f"_log_normal{kind}", real, f"Normal<{real}>{{mean, stddev, true}}", moments)
    poisson = "unsigned int* output_data, size_t n, double lambda"
    yield with_role(
        method("generate_poisson", poisson, "generate_poisson(lambda, output_data, n)", "generation"),
        Role.ARRAY,
        "output_data",
    )
    yield plain(f"{name('get_version')}(int* version)", "abi::rocrand_version", family="version")


def creation(name: str, generator: str, rng_type: str, place: str) -> Function:
    call = f"abi::create_generator(generator, rng_type, random::Place::{place})"
    return plain(f"{name}({generator}& generator, {rng_type} rng_type)", call, family="generators")


ROCRAND = Library(
    name="rocrand",
    title="rocRAND",
    header="rocrand/rocrand.h",
    includes=("hip/hip_runtime_api.h", "hip/hip_vector_types.h"),
    status="rocrand_status",
    statuses=statuses("NOT_CREATED"),
    refusal="ROCRAND_STATUS_OUT_OF_RANGE",
    helpers="abi/rocrand/rocrand.hpp",
    module="hipfort_rocrand",
    module_uses=(("hipfort_rocrand", ("hipfort_rocrand_enums",)),),
    enums=(
        Enum(
            "rocrand_status",
            "ROCRAND_STATUS_",
            """
            SUCCESS VERSION_MISMATCH=100 NOT_CREATED ALLOCATION_FAILED TYPE_ERROR OUT_OF_RANGE LENGTH_NOT_MULTIPLE
            DOUBLE_PRECISION_REQUIRED LAUNCH_FAILURE INTERNAL_ERROR
            """,
        ),
        Enum(
            "rocrand_rng_type",
            "ROCRAND_RNG_",
            """
            PSEUDO_DEFAULT=400 PSEUDO_XORWOW PSEUDO_MRG32K3A PSEUDO_MTGP32 PSEUDO_PHILOX4_32_10 PSEUDO_MRG31K3P
            PSEUDO_LFSR113 PSEUDO_MT19937 PSEUDO_THREEFRY2_32_20 PSEUDO_THREEFRY2_64_20 PSEUDO_THREEFRY4_32_20
            PSEUDO_THREEFRY4_64_20 QUASI_DEFAULT=500 QUASI_SOBOL32 QUASI_SCRAMBLED_SOBOL32 QUASI_SOBOL64=504
            QUASI_SCRAMBLED_SOBOL64
            """,
        ),
        Enum("rocrand_ordering", "ROCRAND_ORDERING_", ORDERINGS),
        Enum("rocrand_direction_vector_set", "ROCRAND_", VECTOR_SETS),
    ),
    handles=(("rocrand_generator", "struct rocrand_generator_base_type*"),),
    version=(("ROCRAND_VERSION", 300100),),
    left_out=LEFT_OUT,
    functions=(
        *functions("rocrand_{}".format, "rocrand_generator", "rocrand_rng_type", "rocrand_ordering"),
        creation("rocrand_create_generator_host", "rocrand_generator", "rocrand_rng_type", "host_in_order"),
        plain(
            "rocrand_set_seed_uint4(rocrand_generator generator, uint4 seed)",
            "abi::refuse_four_seeds",
            family="settings",
            module=None,
        ),
    ),
)

HIPRAND = replace(
    ROCRAND,
    name="hiprand",
    title="hipRAND",
    header="hiprand/hiprand.h",
    includes=("rocrand/rocrand.h",),
    status="hiprandStatus_t",
    statuses=statuses("NOT_INITIALIZED"),
    refusal="HIPRAND_STATUS_OUT_OF_RANGE",
    module="hipfort_hiprand",
    module_uses=(("hipfort_hiprand", ("hipfort_hiprand_enums",)),),
    enums=(
        Enum(
            "hiprandStatus_t",
            "HIPRAND_STATUS_",
            """
            SUCCESS VERSION_MISMATCH=100 NOT_INITIALIZED ALLOCATION_FAILED TYPE_ERROR OUT_OF_RANGE LENGTH_NOT_MULTIPLE
            DOUBLE_PRECISION_REQUIRED LAUNCH_FAILURE=201 PREEXISTING_FAILURE INITIALIZATION_FAILED ARCH_MISMATCH
            INTERNAL_ERROR=999 NOT_IMPLEMENTED
            """,
        ),
        Enum(
            "hiprandRngType_t",
            "HIPRAND_RNG_",
            """
            TEST PSEUDO_DEFAULT=400 PSEUDO_XORWOW PSEUDO_MRG32K3A PSEUDO_MTGP32 PSEUDO_MT19937 PSEUDO_PHILOX4_32_10
            QUASI_DEFAULT=500 QUASI_SOBOL32 QUASI_SCRAMBLED_SOBOL32 QUASI_SOBOL64 QUASI_SCRAMBLED_SOBOL64
            """,
        ),
        Enum("hiprandOrdering_t", "HIPRAND_ORDERING_", ORDERINGS),
        Enum("hiprandDirectionVectorSet_t", "HIPRAND_", VECTOR_SETS),
    ),
    handles=(
        ("hiprandGenerator_st", "struct rocrand_generator_base_type"),
        ("hiprandGenerator_t", "hiprandGenerator_st*"),
    ),
    version=(("HIPRAND_VERSION", 201100),),
    functions=tuple(
        functions(
            lambda words: "hiprand" + camel_case(HIP_NAMES.get(words, words), Form.PLAIN),
            "hiprandGenerator_t",
            "hiprandRngType_t",
            "hiprandOrdering_t",
        )
    ),
)
