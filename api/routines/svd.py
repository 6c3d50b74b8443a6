"""Singular value decompositions. As with the eigenproblems, one operation serves those of a general matrix."""

from dataclasses import replace

from api.routines.arguments import UPLO, M, N, is_, lapack_option, number, size
from api.routines.arrays import Array, matrix
from api.routines.eigen import (
    CHANGED_DIAGONALS,
    DIAGONALS,
    EVECT,
    JACOBI,
    NO_SWEEPS,
    VECTORS,
    bounds,
    most_selected,
)
from api.routines.lapack_operands import (
    GENERAL,
    INFO,
    LEAST,
    forwarded,
    integers,
    lapack,
    optional_matrix,
    per_member,
    reals,
    single,
)
from api.routines.routine import Word

SRANGE = lapack_option("srange")
VALUES = reals("S", LEAST)


def sides(accepted: str) -> tuple[Word, Word]:
    return lapack_option("left_svect", "svect", accepted), lapack_option("right_svect", "svect", accepted)


LEFT, RIGHT = sides("ASON")


def by_job(job: Word, every: str, thin: str) -> str:
    """An extent of the array for one side's vectors."""
    return f"pick({is_(job, 'A')}, {every}, pick({is_(job, 'S')}, {thin}, 0))"


def vectors(name: str, rows: str, columns: str) -> Array:
    return optional_matrix(name, rows, columns).output().strided()


def decompose(left: str, right: str, *, stores_adjoint: bool, a: str = "A.read_only()", subset: str = "") -> str:
    """Each side is its number of vectors and their array."""
    problem = f"{{m, n, {a}, S, {left}, {right}, {str(stores_adjoint).lower()}, info, count}}"
    return f"lapack::svd<T>(context, {problem}{subset and f', {{{subset}}}'})"


# V holds its adjoint in these.

U = vectors("U", by_job(LEFT, "m", "m"), by_job(LEFT, "m", LEAST))
V = vectors("V", by_job(RIGHT, "n", LEAST), "n")
DECOMPOSE = decompose(
    f"pick({is_(LEFT, 'O')}, {LEAST}, {U.columns}), {is_(LEFT, 'O')} ? A : U",
    f"pick({is_(RIGHT, 'O')}, {LEAST}, {V.rows}), {is_(RIGHT, 'O')} ? A : V",
    stores_adjoint=True,
)

GESVD = lapack(
    "gesvd",
    (
        *(LEFT, replace(RIGHT, rule="check_jobs(call, at_left_svect, at)"), M, N, GENERAL, VALUES, U, V),
        *(reals("E", f"{LEAST} - 1"), lapack_option("fast_alg", "workmode"), INFO),
    ),
    DECOMPOSE,
)
GESVDJ = lapack("gesvdj", (*sides("ASN"), M, N, GENERAL, *JACOBI, VALUES, U, V, INFO), f"{DECOMPOSE}; {NO_SWEEPS}")

SELECTED = most_selected(SRANGE, LEAST)
HAS_VECTORS = f"pick({is_(LEFT, 'S')}, 1, pick({is_(RIGHT, 'S')}, 1, 0))"
GESVDX = lapack(
    "gesvdx",
    (
        *(*sides("SN"), SRANGE, M, N, GENERAL, *bounds(SRANGE, LEAST), per_member("nsv"), reals("S", SELECTED)),
        *(vectors("U", by_job(LEFT, "m", "m"), SELECTED), vectors("V", by_job(RIGHT, "n", SELECTED), "n")),
        *(integers("ifail", f"{HAS_VECTORS} * {LEAST}"), INFO),
    ),
    decompose(
        f"{is_(LEFT, 'S')}, U",
        f"{is_(RIGHT, 'S')}, V",
        stores_adjoint=True,
        subset=f"selection(call, at_srange, {LEAST}), nsv, only_if({HAS_VECTORS} > 0, ifail)",
    ),
)

# In these it holds the vectors themselves, and one option asks for both sides.


def plain_vectors(name: str, rows: str, columns: str) -> Array:
    return vectors(name, f"pick({VECTORS}, {rows}, 0)", f"pick({VECTORS}, {columns}, 0)")


PLAIN_U = plain_vectors("U", "m", f"pick((econ == 0), m, {LEAST})")
PLAIN_V = plain_vectors("V", "n", f"pick((econ == 0), n, {LEAST})")
PLAIN_GESVDJ = lapack(
    "gesvdj",
    (EVECT, number("econ"), M, N, GENERAL, VALUES, PLAIN_U, PLAIN_V, INFO),
    decompose(f"{PLAIN_U.columns}, U", f"{PLAIN_V.columns}, V", stores_adjoint=False),
)
# The largest values.
GESVDA = lapack(
    "gesvda",
    (
        *(EVECT, size("rank"), M, N, matrix("A", "m", "n"), reals("S", "rank")),
        *(plain_vectors("U", "m", "rank"), plain_vectors("V", "n", "rank"), INFO),
    ),
    decompose(f"{VECTORS}, U", f"{VECTORS}, V", stores_adjoint=False, a="A", subset="{0, rank}, nullptr, {}"),
)

# Bidiagonal matrices.

BDSQR = single(
    forwarded(
        "bdsqr",
        (
            *(UPLO, N, size("nv"), size("nu"), size("nc"), *CHANGED_DIAGONALS),
            *(optional_matrix("V", "pick((nv > 0), n, 0)", "nv").written(), matrix("U", "nu", "n").written()),
            *(optional_matrix("C", "pick((nc > 0), n, 0)", "nc").written(), INFO),
        ),
        "uplo; n; nv; nu; nc; D!; E!; V; U; C; work(Of::reals, 4 * n); info(info)",
        "n",
    )
)

SVECT = lapack_option("svect", accepted="SN")
BDSVDX = single(
    lapack(
        "bdsvdx",
        (
            *(UPLO, SVECT, SRANGE, N, *DIAGONALS, *bounds(SRANGE, "n"), per_member("nsv")),
            reals("S", most_selected(SRANGE, "n")),
            optional_matrix("Z", by_job(SVECT, "0", "2 * n"), most_selected(SRANGE, "n")).output(),
            *(integers("ifail", by_job(SVECT, "0", "n")), INFO),
        ),
        f"""lapack::bdsvdx<R>(context, {{uplo, n, D.first, E.first}}, S.first, only_if({is_(SVECT, "S")}, Z), info,
        {{selection(call, at_srange, n), nsv, only_if({is_(SVECT, "S")}, ifail)}})""",
        precisions="s d",
    )
)
