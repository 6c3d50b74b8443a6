"""Factorisations and solvers. Their operations check nothing: each dialect does that, from the extents given here."""

from dataclasses import replace
from functools import partial

from api.routines.arguments import COUNT, NRHS, TRANS, UPLO, M, N
from api.routines.arrays import Batching, fixed, matrix, results, triangle
from api.routines.routine import Routine

lapack = partial(Routine, domain="lapack")

SQUARE = matrix("A", "n", "n")
PIVOTS = replace(fixed("ipiv", "n", "in", "int"), batching=Batching.SPACED)
INFO = replace(results("int", "info"), follows_pointer_mode=False)
ADJOINT = replace(TRANS, rule="call.check_adjoint(at)")

GETRF = lapack(
    "getrf",
    "s d c z",
    (N, SQUARE.written(), PIVOTS.output(), INFO, COUNT),
    "lapack::getrf<T>(context, n, n, A, ipiv, info, count)",
    "2 * n * n * n / 3",
)
GETRS = lapack(
    "getrs",
    "s d c z",
    (TRANS, N, NRHS, SQUARE, PIVOTS, matrix("B", "n", "nrhs").written(), COUNT),
    "lapack::getrs<T>(context, trans, n, nrhs, A, ipiv, B, count)",
    "2 * n * n * nrhs",
)
GETRI = lapack(
    "getri",
    "s d c z",
    (N, SQUARE, PIVOTS, matrix("C", "n", "n").output(), INFO, COUNT),
    "lapack::getri<T>(context, n, A, ipiv, C, info, count)",
    "4 * n * n * n / 3",
)
GEQRF = lapack(
    "geqrf",
    "s d c z",
    (M, N, matrix("A", "m", "n").written(), fixed("ipiv", "min(m, n)", "out"), COUNT),
    "lapack::geqrf<T>(context, m, n, A, ipiv, count)",
    "2 * min(m, n) * min(m, n) * (max(m, n) - min(m, n) / 3)",
)
GELS = lapack(
    "gels",
    "s d c z",
    (ADJOINT, M, N, NRHS, matrix("A", "m", "n").written(), matrix("B", "max(m, n)", "nrhs").written(), INFO, COUNT),
    "lapack::gels<T>(context, {trans, m, n, nrhs, A, B, info, count})",
    "2 * min(m, n) * min(m, n) * (max(m, n) - min(m, n) / 3) + 4 * m * n * nrhs",
)
POTRF = lapack(
    "potrf",
    "s d c z",
    (UPLO, N, triangle("A").written(), INFO, COUNT),
    "lapack::potrf<T>(context, uplo, n, A, info, count)",
    "n * n * n / 3",
)
