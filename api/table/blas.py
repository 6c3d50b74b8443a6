"""rocBLAS and hipBLAS: two spellings of the same families."""

from functools import partial

from api.families import BlasFamily, Count, RealResults, Scalar, Size, Transpose, matrix, vector
from api.model import Library, plain
from api.table import hipblas_enums, rocblas_enums

FAMILIES = (
    BlasFamily("asum", "s d sc dz", (Size("n"), vector("x", "n"), Count(), RealResults()), has_64_bit_twins=True),
    BlasFamily(
        "gemm",
        "s d",
        (
            Transpose("transA"),
            Transpose("transB"),
            Size("m"),
            Size("n"),
            Size("k"),
            Scalar("alpha"),
            matrix("A", "m", "k", op="transA", stride_type="long long"),
            matrix("B", "k", "n", op="transB", stride_type="long long"),
            Scalar("beta"),
            matrix("C", "m", "n", written=True, stride_type="long long"),
            Count(),
        ),
    ),
)

handle = partial(plain, family="handles")
about = partial(plain, family="versions and statuses")

ROCBLAS = Library(
    name="rocblas",
    title="rocBLAS",
    header="rocblas/rocblas.h",
    includes=("hip/hip_runtime_api.h", "rocblas/rocblas_scalars.h"),
    status="rocblas_status",
    module="hipfort_rocblas",
    module_uses=(("hipfort_rocblas", ("hipfort_rocblas_enums", "sheaf_array_arguments")),),
    enums=rocblas_enums.ENUMS,
    enum_tag="{}_",
    handles=(("rocblas_handle", "struct _rocblas_handle*"),),
    version=(
        ("ROCBLAS_VERSION_MAJOR", 4),
        ("ROCBLAS_VERSION_MINOR", 2),
        ("ROCBLAS_VERSION_PATCH", 1),
        ("ROCBLAS_VERSION_TWEAK", 0),
    ),
    functions=(
        handle("rocblas_create_handle(rocblas_handle& handle)", "abi::create_handle"),
        handle("rocblas_destroy_handle(rocblas_handle handle)", "abi::destroy_handle"),
        handle("rocblas_set_stream(rocblas_handle handle, hipStream_t stream)", "abi::set_stream"),
        handle("rocblas_get_stream(rocblas_handle handle, hipStream_t& stream)", "abi::get_stream"),
        handle(
            "rocblas_set_pointer_mode(rocblas_handle handle, rocblas_pointer_mode pointer_mode)",
            "abi::set_pointer_mode",
        ),
        handle(
            "rocblas_get_pointer_mode(rocblas_handle handle, rocblas_pointer_mode* pointer_mode)",
            "abi::get_pointer_mode",
        ),
        handle("void rocblas_initialize()", "abi::initialize"),
        about("rocblas_get_version_string(char* buf, size_t len)", "abi::rocblas_version"),
        about("rocblas_get_version_string_size(size_t* len)", "abi::rocblas_version_size"),
        about("const char* rocblas_status_to_string(rocblas_status status)", "abi::name_of", module=None),
        *(function for family in FAMILIES for function in family.functions("rocblas")),
    ),
)

HIPBLAS = Library(
    name="hipblas",
    title="hipBLAS",
    header="hipblas/hipblas.h",
    includes=("hip/hip_runtime_api.h", "hip/hip_complex.h", "hipblas/hipblas_scalars.h"),
    status="hipblasStatus_t",
    module="hipfort_hipblas",
    module_uses=(("hipfort_hipblas", ("hipfort_hipblas_enums", "sheaf_array_arguments")),),
    enums=hipblas_enums.ENUMS,
    handles=(("hipblasHandle_t", "void*"),),
    version=(
        ("hipblasVersionMajor", 2),
        ("hipblasVersionMinor", 2),
        ("hipblasVersionPatch", 0),
        ("hipblasVersionTweak", 0),
    ),
    functions=(
        handle("hipblasCreate(hipblasHandle_t& handle)", "abi::create_handle"),
        handle("hipblasDestroy(hipblasHandle_t handle)", "abi::destroy_handle"),
        handle("hipblasSetStream(hipblasHandle_t handle, hipStream_t streamId)", "abi::set_stream"),
        handle("hipblasGetStream(hipblasHandle_t handle, hipStream_t& streamId)", "abi::get_stream"),
        handle("hipblasSetPointerMode(hipblasHandle_t handle, hipblasPointerMode_t mode)", "abi::set_pointer_mode"),
        handle("hipblasGetPointerMode(hipblasHandle_t handle, hipblasPointerMode_t* mode)", "abi::get_pointer_mode"),
        about("const char* hipblasStatusToString(hipblasStatus_t status)", "abi::name_of", module=None),
        *(function for family in FAMILIES for function in family.functions("hipblas")),
    ),
)
