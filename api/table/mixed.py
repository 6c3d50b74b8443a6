"""The routines whose types are arguments, and the products of 16-bit elements."""

from functools import partial

from api.blas.arguments import COUNT, TRANS, Argument, Datatype, M, N, Scalar, Setting
from api.blas.arrays import Array, matrix, results, vector
from api.blas.family import BOTH, Family
from api.blas.spelling import Form
from api.table.level2 import X_OF_OP, Y_OF_OP
from api.table.level3 import GEMM_A, GEMM_ARRAYS, GEMM_B, GEMM_SHAPE, SIDE_A, TRIANGULAR_FLOPS, TRIANGULAR_SHAPE, B, C

X, Y = vector("x"), vector("y")
EXECUTION = Datatype("execution_type", "--compute_type")
ALPHA_TYPED: tuple[Argument, ...] = (Scalar("alpha", "alpha_type"), Datatype("alpha_type", "--a_type"))
ALPHA, BETA = Scalar("alpha", "compute_type"), Scalar("beta", "compute_type")
PAIR = "{n, x, y, count, execution_type}"
SINGLE = "{n, x, x, count, execution_type}"
PRODUCT = "{transA, transB, m, n, k, alpha, A, B, beta, C, D, count, compute_type}"

untyped = partial(Family, precisions="", type_flags="")
level1 = partial(untyped, wide=BOTH, flops="2 * n")


def typed(array: Array) -> Array:
    name = f"{array.name.lower()}_type"
    return array.typed_by(name, f"--{name}")


def dot(name: str, conjugates: str) -> Family:
    vectors = (X.typed_by("x_type", "--a_type"), Y.typed_by("y_type", "--b_type"))
    arguments = (N, *vectors, COUNT, results("result_type"), Datatype("result_type", "--c_type"), EXECUTION)
    call = f"dot_ex(context, {PAIR}, {{result, result_type}}, {conjugates})"
    return level1(name, arguments=arguments, call=call, uses_workspace=True)


A_EX, B_EX, C_EX = (typed(each).in_hipblas(list="*") for each in (GEMM_A, GEMM_B, C.times("beta")))
D_EX = typed(matrix("D", "m", "n").output(may_be="C")).in_hipblas(alias="")
HALF_ALPHA, HALF_BETA = Scalar("alpha", held_as="void"), Scalar("beta", held_as="void")
HALF_A, HALF_B, HALF_C = (each.of("T") for each in GEMM_ARRAYS)
PRODUCT_ARGUMENTS: tuple[Argument, ...] = (
    *GEMM_SHAPE,
    ALPHA,
    A_EX,
    B_EX,
    BETA,
    C_EX.in_hipblas(mutable=""),
    D_EX,
    COUNT,
)

FAMILIES = (
    level1(
        "axpy_ex",
        arguments=(
            *(N, *ALPHA_TYPED, X.times("alpha").typed_by("x_type", "--b_type")),
            *(Y.written().typed_by("y_type", "--c_type"), COUNT, EXECUTION),
        ),
        call=f"axpy_ex(context, {PAIR}, {{alpha, alpha_type}})",
        in_place="x y",
    ),
    level1(
        "scal_ex",
        arguments=(N, *ALPHA_TYPED, X.written().typed_by("x_type", "--b_type"), COUNT, EXECUTION),
        call=f"scal_ex(context, {SINGLE}, {{alpha, alpha_type}})",
        flops="n",
    ),
    level1(
        "rot_ex",
        arguments=(
            *(N, X.written().typed_by("x_type", "--a_type"), Y.written().typed_by("y_type", "--b_type")),
            *(Scalar("c", "cs_type"), Scalar("s", "cs_type"), Datatype("cs_type", "--c_type"), COUNT, EXECUTION),
        ),
        call=f"rot_ex(context, {PAIR}, {{c, cs_type}}, {{s, cs_type}})",
        flops="6 * n",
        in_place="x y",
    ),
    dot("dot_ex", "false"),
    dot("dotc_ex", "true"),
    level1(
        "nrm2_ex",
        arguments=(
            *(N, X.typed_by("x_type", "--a_type"), COUNT),
            *(results("result_type"), Datatype("result_type", "--b_type"), EXECUTION),
        ),
        call=f"nrm2_ex(context, {SINGLE}, {{result, result_type}})",
        uses_workspace=True,
    ),
    Family(
        "gemv",
        "hsh:h hss:hs tst:b tss:bs",
        (
            *(TRANS, M, N, Scalar("alpha", "float"), matrix("A", "m", "n").times("alpha").of("T")),
            *(X_OF_OP.times("alpha").of("T"), Scalar("beta", "float"), Y_OF_OP.written("beta").of("S"), COUNT),
        ),
        "narrow_gemv(context, trans, blas::general(m, n, A.ld), alpha.address, A, x, beta.address, y, count)",
        "2 * m * n",
        wide=("rocblas",),
        libraries=("rocblas",),
        forms=(Form.BATCHED, Form.STRIDED),
        type_flags="--a_type:T --c_type:S --compute_type:float",
    ),
    Family(
        "gemm",
        "h",
        (*GEMM_SHAPE, HALF_ALPHA, HALF_A, HALF_B, HALF_BETA, HALF_C, COUNT),
        "hgemm(context, {transA, transB, m, n, k, alpha, A, B, beta, C, C, count, Datatype::f16})",
        "2 * m * n * k",
    ),
    untyped(
        "gemm_ex",
        arguments=(
            *PRODUCT_ARGUMENTS,
            Datatype("compute_type", "--compute_type", "compute_type"),
            Setting("algo", ("rocblas_gemm_algo", "hipblasGemmAlgo_t"), "--algo", "algorithm"),
            Setting("solution_index", ("int32_t", ""), "--solution_index"),
            Setting("flags", ("uint32_t", "hipblasGemmFlags_t"), "--flags", only_in="WithFlags"),
        ),
        call=f"gemm_ex(context, {PRODUCT}, gemm_options(algo, solution_index, flags))",
        flops="2 * m * n * k",
        hipblas_suffixes=("", "WithFlags"),
        uses_workspace=True,
        in_place="C D",
    ),
    untyped(
        "geam_ex",
        arguments=(
            *PRODUCT_ARGUMENTS,
            Datatype("compute_type", "--compute_type"),
            Setting("geam_ex_op", ("rocblas_geam_ex_operation", ""), "--geam_ex_op"),
        ),
        call=f"geam_ex(context, {PRODUCT}, geam_ex_op)",
        flops="2 * m * n * k",
        libraries=("rocblas",),
        forms=(Form.PLAIN,),
        in_place="C D",
    ),
    untyped(
        "trsm_ex",
        arguments=(
            *(*TRIANGULAR_SHAPE, ALPHA, SIDE_A.of("compute_type").in_hipblas(mutable="")),
            *(B.written("alpha").of("compute_type"), COUNT),
            Setting("invA", ("const void*", "const void*"), kind="address"),
            Setting("invA_size", ("rocblas_int", "int")),
            Setting("stride_invA", ("rocblas_stride", "hipblasStride"), kind="stride", only_in=Form.STRIDED),
            Datatype("compute_type", "-r"),
        ),
        call="trsm_ex(context, {side, uplo, transA, diag, m, n, alpha, A, B, count})",
        flops=TRIANGULAR_FLOPS,
    ),
)
