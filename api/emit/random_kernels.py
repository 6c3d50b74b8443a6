"""The headers for random numbers inside kernels: both libraries' names, and XORWOW's table of jumps."""

from collections.abc import Iterator

from api.emit import Files
from api.emit.headers import header, wrapped

STATE = "sheaf::rng::State<Engine, Seed>"
PHILOX_SEED = "0xdeadbeefdeadbeefULL"
ENGINES = (
    ("xorwow", "Xorwow", "0ULL", ("hiprandState", "hiprandStateXORWOW")),
    ("philox4x32_10", "Philox", PHILOX_SEED, ("hiprandStatePhilox4_32_10",)),
    ("mrg32k3a", "Mrg32k3a", "12345ULL", ("hiprandStateMRG32k3a",)),
    ("mrg31k3p", "Mrg31k3p", "12345ULL", ()),
)
JUMPS = 67 + 64  # The last is for the top bit of a number of subsequences.


def files() -> Files:
    for path, includes, lines in (
        ("sheaf/random/xorwow_jumps.h", ("<stdint.h>", '"../host_device.h"'), _jumps()),
        ("rocrand/rocrand_kernel.h", ('"../hip/hip_runtime.h"', '"../sheaf/random/state.h"', '"rocrand.h"'), _roc()),
        ("hiprand/hiprand_kernel.h", ('"../rocrand/rocrand_kernel.h"', '"hiprand.h"'), _hip()),
    ):
        included = (f"#include {each}" for each in includes)
        yield f"include/{path}", header(path, [*included, "", "#ifdef __cplusplus", *lines, "#endif"])


def _roc() -> Iterator[str]:
    for name, engine, seed, _ in ENGINES:
        yield f"#define ROCRAND_{name.upper().replace('4X32_10', '4x32')}_DEFAULT_SEED {seed}"
        yield f"typedef sheaf::rng::State<sheaf::rng::{engine}, {seed}> rocrand_state_{name};"
        yield f"namespace rocrand_device {{ typedef rocrand_state_{name} {name}_engine; }}\n"
    yield _function("void skipahead", "state->discard(offset)", before="unsigned long long offset, ")
    yield _function("void skipahead_subsequence", "state->discard_subsequence(n)", before="unsigned long long n, ")
    # An MRG's sequences are longer than its subsequences, and are not offered.
    for name, *_ in ENGINES[:2]:
        params = f"unsigned long long n, rocrand_state_{name}* state"
        yield f"SHEAF_ANYWHERE inline void skipahead_sequence({params}) {{\n  state->discard_subsequence(n);\n}}\n"
    yield from _functions("rocrand", "{double}{count}")


def _hip() -> Iterator[str]:
    yield from (f"#define HIPRAND_{name}_DEFAULT_SEED 0ULL" for name in ("XORWOW", "PHILOX4x32"))
    yield "#define HIPRAND_MRG32K3A_DEFAULT_SEED 12345ULL\n"
    for name, _, _, states in ENGINES:
        yield from (f"typedef struct {state} : rocrand_state_{name} {{}} {state}_t;" for state in states)
    yield "typedef hiprandStateXORWOW_t hipRandState_t;\n"
    yield from _functions("hiprand", "{count}{double}")


def _functions(prefix: str, ending: str) -> Iterator[str]:
    """`ending` says in which order a name has its precision and its number of values."""
    start = "".join(f"unsigned long long {name}, " for name in ("seed", "subsequence", "offset"))
    yield _function(f"void {prefix}_init", f"*state = {STATE}(seed, subsequence, offset)", before=start)
    yield _function(f"unsigned int {prefix}", "return state->bits()")
    yield _function(f"uint4 {prefix}4", "return state->four_words()")
    yield _function(f"unsigned int {prefix}_poisson", "return state->poisson(lambda)", after=", double lambda")
    yield _function(f"uint4 {prefix}_poisson4", "return state->four_poisson(lambda)", after=", double lambda")
    for real in ("float", "double"):
        for count in ("", "2", "4"):
            end = ending.format(count=count, double="_double" * (real == "double"))
            uniform = f"state->template uniform<{real}, {count or 1}>()"
            single = f"sheaf::rng::Values<{real}, 1>{{{{state->template one_normal<{real}>()}}}}"
            normal = f"state->template normal<{real}, {count}>()" if count else single
            for name, values, after in (
                ("uniform", uniform, ""),
                ("normal", normal, ""),
                ("log_normal", f"{normal}.exponentials(mean, stddev)", f", {real} mean, {real} stddev"),
            ):
                yield _function(f"{real}{count} {prefix}_{name}{end}", f"return as_hip({values})", after=after)


def _function(head: str, statement: str, before: str = "", after: str = "") -> str:
    declaration = wrapped(f"SHEAF_ANYWHERE inline {head}({before}{STATE}* state{after}) {{")
    return f"template <class Engine, uint64_t Seed>\n{declaration}\n{wrapped(statement + ';', '  ')}\n}}\n"


def _jumps() -> Iterator[str]:
    """Polynomials over GF(2) are integers here, with the constant term in bit 0."""
    yield "namespace sheaf {\nnamespace rng {\n"
    yield "/// x^(2^power), modulo the characteristic polynomial of XORWOW's shift. The lowest term comes first."
    yield "SHEAF_ANYWHERE inline const uint32_t* xorwow_jump(int power) {"
    yield f"  static const uint32_t jumps[{JUMPS}][5] = {{"
    modulus, jump = _characteristic_polynomial(), 2
    for _ in range(JUMPS):
        yield "      {" + ", ".join(f"{jump >> 32 * part & 0xFFFFFFFF:#010x}" for part in range(5)) + "},"
        jump = int("0".join(f"{jump:b}"), 2)  # Squaring spreads the terms out.
        while jump.bit_length() >= modulus.bit_length():
            jump ^= modulus << jump.bit_length() - modulus.bit_length()
    yield "  };\n  return jumps[power];\n}\n\n}  // namespace rng\n}  // namespace sheaf"


def _characteristic_polynomial() -> int:
    """The first linear relation among successive states of the register, found by elimination."""
    state, term = 1, 1
    basis: dict[int, tuple[int, int]] = {}
    while True:
        rest, relation = state, term
        while rest.bit_length() in basis:
            vector, terms = basis[rest.bit_length()]
            rest, relation = rest ^ vector, relation ^ terms
        if rest == 0:
            return relation
        basis[rest.bit_length()] = (rest, relation)
        oldest, newest = state & 0xFFFFFFFF, state >> 128
        oldest ^= oldest >> 2
        state = state >> 32 | ((newest ^ newest << 4 ^ oldest ^ oldest << 1) & 0xFFFFFFFF) << 128
        term <<= 1
