"""hipSPARSE: its handle and its plainer descriptors, and the library as a whole."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from api.dialects import (
    checks,
    hipsparse_arrays,
    hipsparse_descriptors,
    hipsparse_enums,
    hipsparse_formats,
    hipsparse_generic,
    sparse,
)
from api.dialects.dialect import Dialect, meanings
from api.dialects.hipsparse_descriptors import DESCRIPTORS
from api.dialects.sparse import about, descriptor, handle, info
from api.dialects.spelling import functions
from api.model import COMPLEX_TYPES, Function, Library
from api.routines.arguments import FIRST_VALUES

STATUSES = (
    ("INVALID_VALUE", "null_handle null_handle_address null_pointer bad_pointer bad_size bad_value bad_resource"),
    ("INVALID_VALUE", "bad_enumerator"),
    ("NOT_SUPPORTED", "not_supported"),
    ("ALLOC_FAILED", "out_of_memory"),
    ("NOT_INITIALIZED", "not_initialized no_device"),
    ("ZERO_PIVOT", "Outcome::zero_pivot"),
    ("INTERNAL_ERROR", ""),
)

INFOS = {
    **{f"{form}{name}Info": "sparse::Info" for form in ("csr", "bsr") for name in ("sv2", "sm2", "ilu02", "ic02")},
    "csru2csrInfo": "sparse::Unsorting",
    "csrgemm2Info": "sparse::Info",
    "pruneInfo": "sparse::Info",
    "hipsparseSpGEMMDescr": "sparse::ProductPlan",
    "hipsparseSpSVDescr": "abi::Stateless",  # Their analysis is kept with the matrix.
    "hipsparseSpSMDescr": "abi::Stateless",
}
POINTERS = {
    **{f"hipsparse{name}_t": "void*" for name in ("MatDescr", "HybMat", "ColorInfo")},
    **DESCRIPTORS.pointers(lambda kind: "void"),
    **{f"{name}_t": f"struct {name}*" for name in INFOS},
}

own = partial(meanings, hipsparse_enums.ENUMS)

DIALECT = Dialect(
    prefix="hipsparse",
    naming=lambda stem, form: stem[0].upper() + stem[1:],
    handle="hipsparseHandle_t",
    status="hipsparseStatus_t",
    types={
        **COMPLEX_TYPES["hip"],
        **DESCRIPTORS.types(),
        "integer": "int",
        "operation": "hipsparseOperation_t",
        "direction": "hipsparseDirection_t",
        "index_base": "hipsparseIndexBase_t",
        "action": "hipsparseAction_t",
        "datatype": "hipDataType",
        "const Descriptor": "const hipsparseMatDescr_t",
        "partition": "hipsparseHybPartition_t",
        "const Info": "const csrgemm2Info_t",
        "Info": "csrgemm2Info_t",
        "const Hybrid": "const hipsparseHybMat_t",
        "Hybrid": "hipsparseHybMat_t",
        "Unsorting": "csru2csrInfo_t",
        "ProductPlan": "hipsparseSpGEMMDescr_t",
    },
    entries=(*hipsparse_arrays.entries(), *hipsparse_formats.entries()),
    enumerators={
        **own("hipsparseOperation_t", FIRST_VALUES["operation"]),
        **own("hipsparseDirection_t", FIRST_VALUES["operation"]),
        **own("hipsparseIndexBase_t"),
        **own("hipsparseAction_t"),
        **own("hipsparseHybPartition_t"),
        "hipDataType": ((0, 151), (1, 152), (4, 154), (5, 155)),
    },
    rules={"hipDataType": "check_meaning<hipDataType>(call, at)"},
    checks=checks.dependent_last,
    by_reference="alpha beta c s tol boost_val position threshold colour_count",
    keywords=(("Dgtsv2(_nopivot)?_bufferSizeExt", "ldb:db"), ("[SDCZ]bsrsv2_bufferSizeExt", "bytes:pBufferSize")),
)


def descriptor_property(name: str, parameter: str, field: str) -> Iterator[Function]:
    names = (f"hipsparseSetMat{name}", f"hipsparseGetMat{name}")
    return sparse.descriptor_property(names, "hipsparseMatDescr_t descrA", parameter, field, hipsparse_enums.ENUMS)


def infos() -> Iterator[Function]:
    for struct, inner in INFOS.items():
        if struct.endswith("Info"):
            name = struct.removesuffix("Info").capitalize()
            create, destroy, param = f"hipsparseCreate{name}Info", f"hipsparseDestroy{name}Info", "info"
        else:
            name = struct.removesuffix("Descr")
            create, destroy, param = f"{name}_createDescr", f"{name}_destroyDescr", "descr"
        yield info(f"{create}({struct}_t& {param})", f'abi::create<{inner}>("{param}", {param})')
        yield info(f"{destroy}({struct}_t {param})", f"abi::destroy<{inner}>")
    for name, inner, param in (("HybMat", "sparse::Hybrid", "hybA"), ("ColorInfo", "abi::Stateless", "info")):
        yield info(f"hipsparseCreate{name}(hipsparse{name}_t& {param})", f'abi::create<{inner}>("{param}", {param})')
        yield info(f"hipsparseDestroy{name}(hipsparse{name}_t {param})", f"abi::destroy<{inner}>")


HIPSPARSE = Library(
    name="hipsparse",
    title="hipSPARSE",
    header="hipsparse/hipsparse.h",
    includes=("hip/hip_runtime.h", "hip/hip_complex.h"),
    status="hipsparseStatus_t",
    statuses=STATUSES,
    refusal="HIPSPARSE_STATUS_INVALID_VALUE",
    module="hipfort_hipsparse",
    module_uses=(("hipfort_hipsparse", ("hipfort_hipsparse_enums",)),),
    enums=hipsparse_enums.ENUMS,
    handles=(("hipsparseHandle_t", "void*"), *POINTERS.items()),
    version=(
        ("hipsparseVersionMajor", 3),
        ("hipsparseVersionMinor", 1),
        ("hipsparseVersionPatch", 1),
        ("hipsparseVersionTweak", 0),
    ),
    functions=(
        handle("hipsparseCreate(hipsparseHandle_t& handle)", "abi::create_sparse_handle"),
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
        about("hipsparseGetGitRevision(hipsparseHandle_t handle, char* rev)", "abi::hipsparse_revision"),
        about("const char* hipsparseGetErrorName(hipsparseStatus_t status)", "abi::name_of", module=None),
        about("const char* hipsparseGetErrorString(hipsparseStatus_t status)", "abi::words_of", module=None),
        descriptor(
            "hipsparseCreateMatDescr(hipsparseMatDescr_t& descrA)", 'abi::create<sparse::Descriptor>("descrA", descrA)'
        ),
        descriptor("hipsparseDestroyMatDescr(hipsparseMatDescr_t descrA)", "abi::destroy<sparse::Descriptor>"),
        descriptor(
            "hipsparseCopyMatDescr(hipsparseMatDescr_t dest, const hipsparseMatDescr_t src)",
            "abi::copy<sparse::Descriptor>",
        ),
        *descriptor_property("Type", "hipsparseMatrixType_t type", "type"),
        *descriptor_property("FillMode", "hipsparseFillMode_t fillMode", "triangle"),
        *descriptor_property("DiagType", "hipsparseDiagType_t diagType", "diagonal"),
        *descriptor_property("IndexBase", "hipsparseIndexBase_t base", "base"),
        *infos(),
        *functions(DIALECT),
        *hipsparse_descriptors.functions(),
        *functions(replace(DIALECT, entries=tuple(hipsparse_generic.entries()))),
    ),
)
