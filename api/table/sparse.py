"""hipSPARSE."""

from collections.abc import Iterator
from functools import partial

from api.families import Size, Transpose
from api.model import Function, Library, plain
from api.sparse_families import Descriptor, SparseArray, SparseCount, SparseFamily, csr_input
from api.table import hipsparse_enums

PRODUCT_SHAPE = (Transpose("transA"), Transpose("transB"), Size("m"), Size("n"), Size("k"))
PRODUCT = (
    "{$transA, $transB, $m, $n, $k, {$descrA, $nnzA, $csrRowPtrA, $csrColIndA},"
    " {$descrB, $nnzB, $csrRowPtrB, $csrColIndB}, $descrC}"
)

FAMILIES = (
    SparseFamily(
        "csrgemmNnz",
        "x",
        (
            *PRODUCT_SHAPE,
            *csr_input("A", values=False),
            *csr_input("B", values=False),
            Descriptor("descrC"),
            SparseArray("int*", "csrRowPtrC"),
            SparseCount("nnzTotalDevHostPtr"),
        ),
        f"sparse::csrgemm_count(context, {PRODUCT}, $csrRowPtrC, $nnzTotalDevHostPtr)",
    ),
    SparseFamily(
        "csrgemm",
        "s d c z",
        (
            *PRODUCT_SHAPE,
            *csr_input("A", values=True),
            *csr_input("B", values=True),
            Descriptor("descrC"),
            SparseArray("{}*", "csrValC"),
            SparseArray("const int*", "csrRowPtrC"),
            SparseArray("int*", "csrColIndC"),
        ),
        f"sparse::csrgemm<$T>(context, {PRODUCT}, {{$csrValA, $csrValB, $csrValC}}, $csrRowPtrC, $csrColIndC)",
    ),
)

handle = partial(plain, family="handles")
about = partial(plain, family="versions and statuses")
descriptor = partial(plain, family="matrix descriptors")


def descriptor_property(name: str, ctype: str, param: str, field: str) -> Iterator[Function]:
    member = f"&sparse::Descriptor::{field}"
    yield descriptor(
        f"hipsparseSetMat{name}(hipsparseMatDescr_t descrA, {ctype} {param})",
        f'abi::set_property(descrA, {member}, abi::decode("{param}", {param}))',
    )
    yield descriptor(
        f"{ctype} hipsparseGetMat{name}(const hipsparseMatDescr_t descrA)",
        f"abi::get_property<{ctype}>(descrA, {member})",
        module=None,
    )


HIPSPARSE = Library(
    name="hipsparse",
    title="hipSPARSE",
    header="hipsparse/hipsparse.h",
    includes=("hip/hip_runtime_api.h", "hip/hip_complex.h"),
    status="hipsparseStatus_t",
    module="hipfort_hipsparse",
    module_uses=(("hipfort_hipsparse", ("hipfort_hipsparse_enums",)),),
    enums=hipsparse_enums.ENUMS,
    handles=(("hipsparseHandle_t", "void*"), ("hipsparseMatDescr_t", "void*")),
    version=(
        ("hipsparseVersionMajor", 3),
        ("hipsparseVersionMinor", 1),
        ("hipsparseVersionPatch", 1),
        ("hipsparseVersionTweak", 0),
    ),
    functions=(
        handle("hipsparseCreate(hipsparseHandle_t& handle)", "abi::create_handle"),
        handle("hipsparseDestroy(hipsparseHandle_t handle)", "abi::destroy_handle"),
        handle("hipsparseSetStream(hipsparseHandle_t handle, hipStream_t streamId)", "abi::set_stream"),
        handle("hipsparseGetStream(hipsparseHandle_t handle, hipStream_t& streamId)", "abi::get_stream"),
        handle(
            "hipsparseSetPointerMode(hipsparseHandle_t handle, hipsparsePointerMode_t mode)", "abi::set_pointer_mode"
        ),
        handle(
            "hipsparseGetPointerMode(hipsparseHandle_t handle, hipsparsePointerMode_t* mode)", "abi::get_pointer_mode"
        ),
        about("hipsparseGetVersion(hipsparseHandle_t handle, int* version)", "abi::hipsparse_version"),
        about("const char* hipsparseGetErrorName(hipsparseStatus_t status)", "abi::name_of", module=None),
        about("const char* hipsparseGetErrorString(hipsparseStatus_t status)", "abi::words_of", module=None),
        descriptor("hipsparseCreateMatDescr(hipsparseMatDescr_t& descrA)", "abi::create_descriptor"),
        descriptor("hipsparseDestroyMatDescr(hipsparseMatDescr_t descrA)", "abi::destroy_descriptor"),
        descriptor(
            "hipsparseCopyMatDescr(hipsparseMatDescr_t dest, const hipsparseMatDescr_t src)", "abi::copy_descriptor"
        ),
        *descriptor_property("Type", "hipsparseMatrixType_t", "type", "type"),
        *descriptor_property("FillMode", "hipsparseFillMode_t", "fillMode", "triangle"),
        *descriptor_property("DiagType", "hipsparseDiagType_t", "diagType", "diagonal"),
        *descriptor_property("IndexBase", "hipsparseIndexBase_t", "base", "index_base"),
        *(function for family in FAMILIES for function in family.functions()),
    ),
)
