"""rocBLAS."""

from collections.abc import Iterator
from functools import partial

from api.dialects import blas, rocblas_enums
from api.dialects.blas import ROUTINES, about, handle, modules, transfers, wide_twin
from api.dialects.dialect import Dialect, Entry, snake_case
from api.dialects.spelling import functions
from api.model import COMPLEX_TYPES, Function, Library, plain
from api.routines.routine import Routine

memory = partial(plain, family="device memory")
setting = partial(blas.setting, "rocblas_{}".format, "rocblas_handle")

STATUSES = (
    ("invalid_handle", "null_handle null_handle_address"),
    ("invalid_pointer", "null_pointer bad_pointer"),
    ("invalid_size", "bad_size"),
    ("invalid_value", "bad_value bad_resource bad_enumerator"),
    ("not_implemented", "not_supported"),
    ("memory_error", "out_of_memory"),
    ("size_unchanged", "Outcome::size_unchanged"),
    ("size_increased", "Outcome::size_increased"),
    ("check_numerics_fail", "Outcome::abnormal_numbers"),
    ("internal_error", ""),
)

KEYWORDS = (
    ("(.copy|(.|bf)dot.?|.swap|.axpy|..?(asum|nrm2)|i.am..)_", "stride_x:stridex stride_y:stridey"),
    ("(axpy|scal)_.*ex", "stride_x:stridex stride_y:stridey"),
    ("..?(asum|nrm2)_.*batched|nrm2_", "result:results"),
    (".(gemv|symv|spmv|sbmv|ger.?|syr2?)_", "stride_A:strideA stride_x:stridex stride_y:stridey"),
    (".gemv_strided", "trans:transA"),
    (".(hpmv|[hs]pr|tpsv)", "A:AP"),
    (".(t.mv|trsv)", "n:m"),
    (".t[rp]mv", "stride_A:stridea stride_x:stridex"),
    (".tbmv", "transA:trans"),
    ("ctbmv_batched", "lda:da"),
    (".hemm$", "m:n n:k"),
)


def version_functions(library: str) -> Iterator[Function]:
    text = f"abi::{library}_version_text()"
    yield about(f"{library}_get_version_string(char* buf, size_t len)", f"abi::write_version({text}, buf, len)")
    yield about(f"{library}_get_version_string_size(size_t* len)", f"abi::version_size({text}, len)")


def entry(routine: Routine) -> Entry:
    return Entry(routine, twins=wide_twin(routine), untyped="param" * (routine.title == "rotm"))


DIALECT = Dialect(
    prefix="rocblas_",
    naming=snake_case,
    handle="rocblas_handle",
    status="rocblas_status",
    types={
        **COMPLEX_TYPES["rocblas"],
        "h": "rocblas_half",
        "b": "rocblas_bfloat16",
        "integer": "rocblas_int",
        "stride": "rocblas_stride",
        "operation": "rocblas_operation",
        "triangle": "rocblas_fill",
        "diagonal": "rocblas_diagonal",
        "side": "rocblas_side",
        "datatype": "rocblas_datatype",
        "compute_type": "rocblas_datatype",
        "gemm_algorithm": "rocblas_gemm_algo",
        "gemm_flags": "uint32_t",
        "geam_operation": "rocblas_geam_ex_operation",
    },
    entries=tuple(map(entry, ROUTINES)),
    by_reference="alpha beta",
    untyped="result",
    keywords=KEYWORDS,
)

ROCBLAS = Library(
    name="rocblas",
    title="rocBLAS",
    header="rocblas/rocblas.h",
    includes=("hip/hip_runtime_api.h", "rocblas/rocblas_scalars.h"),
    status="rocblas_status",
    statuses=STATUSES,
    refusal="rocblas_status_invalid_size",
    module="hipfort_rocblas",
    module_uses=modules("rocblas"),
    enums=rocblas_enums.ENUMS,
    enum_tag="{}_",
    handles=(("rocblas_handle", "struct _rocblas_handle*"),),
    fortran_types=(("int32_t", "integer(c_int)"), ("uint32_t", "integer(c_int)")),
    left_out="Missing: the hooks for rocSOLVER and for rocBLAS's kernel generator, and the beta interface.",
    epilogue="rocblas/rocblas_macros.h",
    version=(
        ("ROCBLAS_VERSION_MAJOR", 4),
        ("ROCBLAS_VERSION_MINOR", 2),
        ("ROCBLAS_VERSION_PATCH", 1),
        ("ROCBLAS_VERSION_TWEAK", 0),
    ),
    functions=(
        handle("rocblas_create_handle(rocblas_handle& handle)", "abi::create_blas_handle"),
        handle("rocblas_destroy_handle(rocblas_handle handle)", "abi::destroy_blas_handle"),
        *setting("stream", "hipStream_t stream"),
        *setting("pointer_mode", "rocblas_pointer_mode pointer_mode"),
        *setting("atomics_mode", "rocblas_atomics_mode atomics_mode"),
        *setting("math_mode", "rocblas_math_mode math_mode"),
        *setting("metric", "rocblas_performance_metric metric", "performance_metric"),
        handle("rocblas_pointer_mode rocblas_pointer_to_mode(void* ptr)", "abi::pointer_to_mode"),
        handle("void rocblas_abort()", "std::abort", module=None),
        memory("rocblas_start_device_memory_size_query(rocblas_handle handle)", "abi::start_size_query"),
        memory("rocblas_stop_device_memory_size_query(rocblas_handle handle, size_t& size)", "abi::stop_size_query"),
        memory("bool rocblas_is_device_memory_size_query(rocblas_handle handle)", "abi::is_size_query", module=None),
        memory("rocblas_get_device_memory_size(rocblas_handle handle, size_t& size)", "abi::get_workspace_size"),
        memory("rocblas_set_device_memory_size(rocblas_handle handle, size_t size)", "abi::set_workspace_size"),
        memory("rocblas_set_workspace(rocblas_handle handle, void* addr, size_t size)", "abi::set_workspace"),
        memory(
            "bool rocblas_is_managing_device_memory(rocblas_handle handle)", "abi::is_workspace_managed", module=None
        ),
        memory(
            "bool rocblas_is_user_managing_device_memory(rocblas_handle handle)", "abi::is_workspace_fixed", module=None
        ),
        *transfers("rocblas_{}".format, "rocblas_int", "hipfort_rocblas_auxiliary"),
        *transfers("rocblas_{}_64".format, "int64_t", None),
        handle("void rocblas_initialize()", "abi::initialize"),
        *version_functions("rocblas"),
        about("const char* rocblas_status_to_string(rocblas_status status)", "abi::name_of", module=None),
        *functions(DIALECT),
    ),
)
