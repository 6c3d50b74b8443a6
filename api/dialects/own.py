"""The interfaces that are not ROCm's: ecTrans's HICBLAS and HICFFT, and Sheaf's own. Their Fortran is hand-written."""

from collections.abc import Iterator
from functools import partial

from api.model import Function, Library, plain

hicblas = partial(plain, family="GEMM wrappers")
hicfft = partial(plain, family="ragged transforms")
own = partial(plain, family="diagnostics")


def wrappers(prefix: str, real: str) -> Iterator[Function]:
    yield hicblas(
        f"""hipblas_{prefix}gemm_wrapper(char transa, char transb, int m, int n, int k, {real} alpha,
        const {real}* A, int lda, int tda, const {real}* B, int ldb, int tdb, {real} beta, {real}* C, int ldc, int tdc,
        int batch_count, const size_t* stream, void* alloc)""",
        f'abi::hicblas_batched<{real}>({{abi::decode_letter("transa", transa), abi::decode_letter("transb", transb),'
        " m, n, k, {&alpha}, {strided(A, tda), lda}, {strided(B, tdb), ldb}, {&beta}, {strided(C, tdc), ldc},"
        " batch_count}, stream)",
    )
    yield hicblas(
        f"""hipblas_{prefix}gemm_wrapper_grouped(int resol_id, int blas_id, char transa, char transb, int m,
        const int* n, const int* k, {real} alpha, const {real}* A, int lda, const int64_t* offset_a, const {real}* B,
        const int* ldb, const int64_t* offset_b, {real} beta, {real}* C, int ldc, const int64_t* offset_c,
        int batch_count, const size_t* stream, void* alloc)""",
        f"abi::hicblas_grouped<{real}>(resol_id, blas_id,"
        " {transa, transb, m, n, k, lda, offset_a, ldb, offset_b, ldc, offset_c, batch_count},"
        " {nullptr, alpha, A, B, beta, C}, stream)",
    )


def transforms(real: str, complex_type: str) -> Iterator[Function]:
    points = (f"{real}* real", "real")
    modes = (f"{complex_type}* modes", f"reinterpret_cast<{real}*>(modes)")
    for name, is_inverse, source, target in (("dir", "false", points, modes), ("inv", "true", modes, points)):
        yield hicfft(
            f"""execute_{name}_fft_{real}({source[0]}, {target[0]}, int resol_id, int fields, const int* lengths,
            const int64_t* offsets, int count, void* alloc)""",
            f"abi::hicfft<{real}>(resol_id, {{lengths, offsets, count}},"
            f" {{nullptr, {is_inverse}, fields, {source[1]}, {target[1]}}})",
        )


HICBLAS = Library(
    name="hicblas",
    title="HICBLAS",
    header="sheaf/hicblas.h",
    includes=(),
    status="void",
    functions=(*wrappers("s", "float"), *wrappers("d", "double"), hicblas("clean_gemm(int resol_id)", "abi::clean")),
)

HICFFT = Library(
    name="hicfft",
    title="HICFFT",
    header="sheaf/hicfft.h",
    includes=("hip/hip_complex.h",),
    status="void",
    functions=(
        *transforms("float", "hipComplex"),
        *transforms("double", "hipDoubleComplex"),
        hicfft("clean_fft(int resol_id)", "abi::forget_fft_plans"),
    ),
)

SHEAF = Library(
    name="sheaf",
    title="Sheaf",
    header="sheaf/sheaf.h",
    includes=(),
    status="void",
    functions=(
        own("const char* sheaf_last_error()", "abi::last_message"),
        own("void sheaf_set_last_error(const char* routine, const char* sentence)", "abi::leave_message"),
        own("const char* sheaf_version()", "abi::sheaf_version"),
        own("const char* sheaf_backend()", "abi::backend_name"),
        own("const char* sheaf_why_no_gpu()", "abi::why_no_gpu"),
        own("const char* sheaf_instruction_set()", "abi::instruction_set"),
        own("int sheaf_threads()", "abi::threads"),
    ),
)
