"""The descriptors of hipSPARSE's generic routines."""

from collections.abc import Iterator
from dataclasses import replace

from api.dialects import sparse_descriptors as made
from api.dialects.sparse_descriptors import INNER, SHAPE, Descriptors
from api.model import Function

DESCRIPTORS = Descriptors(
    ctype=lambda kind, const: f"hipsparse{const}{kind}Descr_t",
    parameter=lambda kind: f"{kind[0].lower()}{kind[1:]}Descr",
    create=lambda form, const: f"hipsparseCreate{const}{form}",
    get=lambda form, const: f"hipsparse{const}{form}Get",
)
INDEX = "hipsparseIndexType_t"
TYPES = "hipsparseIndexBase_t idxBase, hipDataType valueType"


def forms() -> Iterator[Function]:
    form = DESCRIPTORS.form
    fields = f"int64_t size, int64_t nnz, void* indices[nnz], void* values[nnz], {INDEX} idxType, {TYPES}"
    yield from form("SpVec", "SpVec", fields, made.SPARSE_VECTOR, "abi::fields(it)")
    for name, make, arrays, types in (
        ("Csr", made.CSR, "csrRowOffsets csrColInd csrValues", "csrRowOffsetsType csrColIndType"),
        ("Csc", made.CSC, "cscColOffsets cscRowInd cscValues", "cscColOffsetsType cscRowIndType"),
        ("Coo", made.COO, "cooRowInd cooColInd cooValues", "cooIdxType"),
        ("CooAoS", made.COO_AOS, "cooInd cooValues", "cooIdxType"),
    ):
        listed = (*(f"void* {each}[nnz]" for each in arrays.split()), *(f"{INDEX} {each}" for each in types.split()))
        is_interleaved = name == "CooAoS"
        parts = f"abi::{'interleaved' if is_interleaved else name.lower()}_fields(it)"
        functions = form("SpMat", name, ", ".join((SHAPE, *listed, TYPES)), make, parts, "create get" * is_interleaved)
        yield from map(_with_get_keyword, functions)
        if not is_interleaved:
            yield DESCRIPTORS.set_pointers(f"hipsparse{name}SetPointers", name.lower(), arrays)
    yield from form(
        "SpMat",
        "BlockedEll",
        "int64_t rows, int64_t cols, int64_t ellBlockSize, int64_t ellCols, void* ellColInd[], void* ellValue[], "
        f"{INDEX} ellIdxType, {TYPES}",
        "abi::blocked_ell_matrix({0}, {1}, {3}, {2}, false, abi::any_indices({4}, {6}, {7}), abi::values({5}, {8}))",
        "abi::blocked_ell_fields(it)",
    )
    fields = "int64_t size, void* values[size], hipDataType valueType"
    yield from form("DnVec", "DnVec", fields, made.DENSE_VECTOR, "abi::fields(it)")
    fields = (
        "int64_t rows, int64_t cols, int64_t ld, void* values[rows, cols], hipDataType valueType, "
        "hipsparseOrder_t order"
    )
    yield from form("DnMat", "DnMat", fields, made.DENSE_MATRIX, "abi::fields(it)")


def functions() -> Iterator[Function]:
    accessor, getter = DESCRIPTORS.accessor, DESCRIPTORS.getter
    yield from forms()
    for kind in INNER:
        yield accessor(kind, f"hipsparseDestroy{kind}", "", "delete &it", "Const")
        for const in ("", "Const"):
            values = "const " * bool(const) + "void*& values"
            yield getter(kind, f"hipsparse{const}{kind}GetValues", values, "std::tuple(it.values.data)", const)
        yield accessor(kind, f"hipsparse{kind}SetValues", "void* values", "abi::store(&it.values.data, values)")

    for kind, name, parameters, parts in (
        ("SpVec", "IndexBase", "hipsparseIndexBase_t* idxBase", "it.at.base"),
        ("SpMat", "IndexBase", "hipsparseIndexBase_t* idxBase", "it.structure.row_indices.base"),
        ("SpMat", "Size", SHAPE.replace("_t", "_t*"), "abi::sizes(it)"),
        ("SpMat", "Format", "hipsparseFormat_t* format", "abi::format_of(it)"),
        ("SpMat", "StridedBatch", "int* batchCount", "it.count"),
        ("DnMat", "StridedBatch", "int* batchCount, int64_t* batchStride", "it.count, it.stride"),
    ):
        yield getter(kind, f"hipsparse{kind}Get{name}", parameters, f"std::tuple({parts})")

    stride, strides = "int64_t batchStride", "int64_t offsetsBatchStride, int64_t columnsValuesBatchStride"
    for kind, name, parameters, arguments in (
        ("DnMat", "DnMat", f", {stride}", ", batchStride"),
        ("SpMat", "SpMat", "", ""),
        ("SpMat", "Coo", f", {stride}", ", abi::MatrixFormat::coo, batchStride, batchStride"),
        ("SpMat", "Csr", f", {strides}", ", abi::MatrixFormat::csr, offsetsBatchStride, columnsValuesBatchStride"),
    ):
        call = f"abi::set_batch(it, batchCount{arguments})"
        yield accessor(kind, f"hipsparse{name}SetStridedBatch", f"int batchCount{parameters}", call)

    attribute = "hipsparseSpMatAttribute_t attribute, {}void* data, size_t dataSize"
    call = "abi::{}_attribute(it, attribute, data, dataSize)"
    yield accessor("SpMat", "hipsparseSpMatGetAttribute", attribute.format(""), call.format("get"), "Const")
    yield accessor("SpMat", "hipsparseSpMatSetAttribute", attribute.format("const "), call.format("set"))


def _with_get_keyword(function: Function) -> Function:
    """ROCm spells a parameter irregularly, and its name is its keyword in Fortran."""
    if not function.name.endswith("Get"):
        return function
    params = tuple(replace(param, name=param.name.replace("cooIdx", "idx")) for param in function.params)
    return replace(function, params=params, body=tuple(line.replace("cooIdx", "idx") for line in function.body))
