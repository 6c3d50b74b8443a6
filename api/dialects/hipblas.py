"""hipBLAS."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from api.dialects import blas, checks, hip_enums, hipblas_enums, rocblas
from api.dialects.blas import ROUTINES, about, handle, modules, transfers, wide_twin
from api.dialects.dialect import Dialect, Entry, Meanings, Twin, camel_case, meanings
from api.dialects.spelling import functions
from api.model import COMPLEX_TYPES, Function, Library, Role, plain
from api.routines import lapack
from api.routines.routine import Form, Routine, Word

STATUSES = (
    ("NOT_INITIALIZED", "null_handle not_initialized no_device"),
    ("HANDLE_IS_NULLPTR", "null_handle_address"),
    ("INVALID_VALUE", "null_pointer bad_pointer bad_size bad_value bad_resource"),
    ("INVALID_ENUM", "bad_enumerator"),
    ("NOT_SUPPORTED", "not_supported"),
    ("ALLOC_FAILED", "out_of_memory"),
    ("UNKNOWN", "Outcome::abnormal_numbers"),
    ("INTERNAL_ERROR", ""),
)

KEYWORDS = (
    ("", "batch_count:batchCount stride_A:strideA stride_B:strideB stride_C:strideC stride_x:stridex stride_y:stridey"),
    ("", "stride_param:strideParam stride_ipiv:strideP"),
    (".([hst]p(mv|sv|r))", "A:AP stride_A:strideAP"),
    (".(t.mv|t[rp]sv)", "n:m"),
    (".tpmv", "stride_x:stride"),
    (".syrStrided", "stride_A:stridey"),
    ("Zhemv$", "lda:da"),
    (".(her|syr)(kx|2k)", "trans:transA"),
    (".hemm", "m:n n:k"),
    ("Cdgmm|(Gemm|Trsm).*Ex", "stride_A:stride_A stride_B:stride_B stride_C:stride_C stride_x:stride_x"),
    (".*Ex", "batch_count:batch_count x_type:xType y_type:yType alpha_type:alphaType cs_type:csType"),
    (".*Ex", "result_type:resultType execution_type:executionType"),
    ("Gemm.*Ex", "transA:trans_a transB:trans_b"),
)

V2 = Twin(
    "_v2",
    {**COMPLEX_TYPES["hip"], "datatype": "hipDataType", "compute_type": "hipblasComputeType_t"},
    lambda routine, precision: not routine.precisions or precision.letter("T") in "cz",
    takes_over=True,
)

# An integer on the host that gets 0, or minus the position of the first bad argument.
REPORT = Word("report", "report", "int", "out")


def named(words: str) -> str:
    return "hipblas" + camel_case(words, Form.PLAIN)


setting = partial(blas.setting, named, "hipblasHandle_t")


def datatypes() -> dict[str, Meanings]:
    """hipBLAS's own datatypes have the values of the words."""
    values = {name: value for enum in (*hip_enums.ENUMS, *hipblas_enums.ENUMS) for name, value in enum.items()}
    own = dict(next(enum for enum in hipblas_enums.ENUMS if enum.name == "hipblasDatatype_t").items())
    computed = ("16F:R_16F", "32F:R_32F", "32F:C_32F", "64F:R_64F", "64F:C_64F", "32I:R_32I")
    return {
        "hipblasDatatype_t": tuple((word, word) for word in own.values()),
        "hipDataType": tuple(
            (values.get(name.replace("HIPBLAS", "HIP").replace("16B", "16BF"), word), word)
            for name, word in own.items()
        ),
        "hipblasComputeType_t": tuple(
            (values[f"HIPBLAS_COMPUTE_{theirs}"], own[f"HIPBLAS_{ours}"])
            for theirs, ours in (pair.split(":") for pair in computed)
        ),
    }


def blas_entries(routine: Routine) -> Iterator[Entry]:
    if routine.title in ("gemmt", "geam_ex") or Form.PLAIN not in routine.forms:
        return
    entry = Entry(routine, twins=(V2, *wide_twin(routine)))
    match routine.title:
        case "rotm":
            yield replace(entry, untyped="param")
        case "gemm":
            yield replace(entry, ctypes={f"stride_{matrix}": "long long" for matrix in "ABC"})
        case "trtri":
            yield replace(entry, bare_lists="invA")
        case "trsm_ex":
            yield replace(entry, mutable="A")
        case "gemm_ex":
            lacks = {"D": "C", "d_type": "c_type", "ldd": "ldc", "stride_D": "stride_C", "solution_index": "0"}
            entry = replace(entry, mutable="C", bare_lists="A B C", lacks=lacks)
            yield replace(entry, lacks=lacks | {"flags": "0"})
            yield replace(entry, suffix="WithFlags")
        case _:
            yield entry


def lapack_entries() -> Iterator[Entry]:
    entry = partial(Entry, twins=(V2,), untyped="ipiv info", checks=checks.by_kind)
    reporting = partial(entry, extras=(REPORT,), checks=checks.in_order(least_ld=1))
    a, pivots, b = "A lda stride_A", "ipiv stride_ipiv", "B ldb stride_B"
    # Null pivots mean that there are none.
    yield entry(lapack.SQUARE_GETRF, needed_if={"ipiv": None})
    yield reporting(
        lapack.PACKED_GETRS, parameters=f"trans n nrhs {a} {pivots} {b} info:report batch_count", mutable="A"
    )
    yield entry(lapack.PACKED_GETRI, needed_if={"ipiv": None}, forms=(Form.BATCHED,), mutable="A ipiv")
    yield reporting(lapack.LISTED_GEQRF, parameters=f"m n {a} {pivots} info:report batch_count")
    parameters = f"trans m n nrhs {a} {b} info:report deviceInfo:info batch_count"
    yield reporting(lapack.COMPARED_GELS, parameters=parameters, checks=checks.in_order())


DIALECT = Dialect(
    prefix="hipblas",
    naming=camel_case,
    handle="hipblasHandle_t",
    status="hipblasStatus_t",
    types={
        **COMPLEX_TYPES["hipblas"],
        "h": "hipblasHalf",
        "b": "hipblasBfloat16",
        "integer": "int",
        "stride": "hipblasStride",
        "operation": "hipblasOperation_t",
        "triangle": "hipblasFillMode_t",
        "diagonal": "hipblasDiagType_t",
        "side": "hipblasSideMode_t",
        "datatype": "hipblasDatatype_t",
        "compute_type": "hipblasDatatype_t",
        "gemm_algorithm": "hipblasGemmAlgo_t",
        "gemm_flags": "hipblasGemmFlags_t",
    },
    entries=(*(entry for routine in ROUTINES for entry in blas_entries(routine)), *lapack_entries()),
    enumerators=datatypes() | meanings(hipblas_enums.ENUMS, "hipblasGemmAlgo_t"),
    adjustments={"hipblasComputeType_t": "abi::complex_like({}, a_type)"},
    rules={"hipblasComputeType_t": "check_compute_type(call, at)"},
    early_checks=checks.enumerators,
    by_reference="alpha beta",
    untyped="result",
    keywords=KEYWORDS,
    forwards_to=rocblas.DIALECT,
)


def grouped(prefix: str, real: str) -> Function:
    return plain(
        f"""hipblas{prefix}gemmGroupedBatched(hipblasHandle_t handle, const hipblasOperation_t* transa_array,
        const hipblasOperation_t* transb_array, const int* m_array, const int* n_array, const int* k_array,
        const {real}* alpha_array, const {real}* const* Aarray, const int* lda_array, const {real}* const* Barray,
        const int* ldb_array, const {real}* beta_array, {real}* const* Carray, const int* ldc_array, int group_count,
        const int* group_size)""",
        f"abi::gemm_grouped<{real}>(handle, {{transa_array, transb_array, m_array, n_array, k_array, alpha_array,"
        " Aarray, lda_array, Barray, ldb_array, beta_array, Carray, ldc_array, group_count, group_size})",
        family="grouped gemm",
    )


def with_fortran_arrays(function: Function) -> Function:
    """For a function whose pointers are all arrays."""
    roles = {0: Role.VALUE, 1: Role.ARRAY, 2: Role.POINTERS}
    return replace(function, params=tuple(replace(each, role=roles[each.ctype.count("*")]) for each in function.params))


HIPBLAS = Library(
    name="hipblas",
    title="hipBLAS",
    header="hipblas/hipblas.h",
    includes=("hip/hip_runtime_api.h", "hip/hip_complex.h", "hipblas/hipblas_scalars.h"),
    status="hipblasStatus_t",
    statuses=STATUSES,
    refusal="HIPBLAS_STATUS_INVALID_VALUE",
    module="hipfort_hipblas",
    module_uses=modules("hipblas"),
    enums=hipblas_enums.ENUMS,
    handles=(("hipblasHandle_t", "void*"),),
    version=(
        ("hipblasVersionMajor", 2),
        ("hipblasVersionMinor", 2),
        ("hipblasVersionPatch", 0),
        ("hipblasVersionTweak", 0),
    ),
    functions=(
        handle("hipblasCreate(hipblasHandle_t& handle)", "abi::create_blas_handle"),
        handle("hipblasDestroy(hipblasHandle_t handle)", "abi::destroy_blas_handle"),
        *setting("stream", "hipStream_t streamId"),
        *setting("pointer_mode", "hipblasPointerMode_t mode"),
        *setting("atomics_mode", "hipblasAtomicsMode_t atomics_mode"),
        *setting("math_mode", "hipblasMath_t mode"),
        handle("hipblasSetWorkspace(hipblasHandle_t handle, void* addr, size_t size)", "abi::set_workspace"),
        *transfers(named, "int", "hipfort_hipblas_auxiliary"),
        with_fortran_arrays(grouped("S", "float")),
        with_fortran_arrays(grouped("D", "double")),
        about("const char* hipblasStatusToString(hipblasStatus_t status)", "abi::name_of", module=None),
        *functions(DIALECT),
    ),
)
