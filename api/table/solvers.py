"""hipBLAS's LU and QR routines."""

from dataclasses import replace
from functools import partial

from api.blas.arguments import COUNT, TRANS, M, N, Report, Size
from api.blas.arrays import Batching, fixed, matrix, results
from api.blas.family import Family
from api.blas.spelling import Form

solver = partial(Family, precisions="s d c z", libraries=("hipblas",))
NRHS = Size("nrhs", "-k")
SQUARE = matrix("A", "n", "n")
FACTORS = SQUARE.in_hipblas(mutable="")
PIVOTS = replace(fixed("ipiv", "n", "in", "int"), batching=Batching.SPACED, is_secondary=True)

FAMILIES = (
    solver(
        "getrf",
        arguments=(N, SQUARE.written(), PIVOTS.output(), results("int", "info"), COUNT),
        call="getrf<T>(context, n, A, ipiv, info, count)",
        flops="2 * n * n * n / 3",
    ),
    solver(
        "getrs",
        arguments=(TRANS, N, NRHS, FACTORS, PIVOTS, matrix("B", "n", "nrhs").written(), Report(), COUNT),
        call="getrs<T>(context, trans, n, nrhs, A, ipiv, B, count)",
        flops="2 * n * n * nrhs",
    ),
    solver(
        "getri",
        arguments=(
            N,
            FACTORS,
            PIVOTS.in_hipblas(mutable=""),
            matrix("C", "n", "n").output(),
            results("int", "info"),
            COUNT,
        ),
        call="getri<T>(context, n, A, ipiv, C, info, count)",
        flops="4 * n * n * n / 3",
        forms=(Form.BATCHED,),
    ),
    solver(
        "geqrf",
        arguments=(
            *(M, N, matrix("A", "m", "n").written()),
            *(replace(fixed("ipiv", "min(m, n)", "out"), is_secondary=True), Report(), COUNT),
        ),
        call="geqrf<T>(context, m, n, A, ipiv, count)",
        flops="2 * min(m, n) * min(m, n) * (max(m, n) - min(m, n) / 3)",
    ),
    solver(
        "gels",
        arguments=(
            *(TRANS, M, N, NRHS, matrix("A", "m", "n").written(), matrix("B", "max(m, n)", "nrhs").written()),
            *(Report(), results("int", "deviceInfo"), COUNT),
        ),
        call="gels<T>(context, {trans, m, n, nrhs, A, B, deviceInfo, count})",
        flops="2 * min(m, n) * min(m, n) * (max(m, n) - min(m, n) / 3) + 4 * m * n * nrhs",
    ),
)
