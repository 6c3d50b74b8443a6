"""The descriptors of rocSPARSE's generic routines."""

from collections.abc import Iterator

from api.dialects import sparse_descriptors as made
from api.dialects.sparse_descriptors import INNER, SHAPE, Descriptors
from api.model import Function

CONST = {"": "", "Const": "const_"}
DESCRIPTORS = Descriptors(
    ctype=lambda kind, const: f"rocsparse_{CONST[const]}{kind.lower()}_descr",
    parameter=lambda kind: "descr",
    create=lambda form, const: f"rocsparse_create_{CONST[const]}{form}_descr",
    get=lambda form, const: f"rocsparse_{CONST[const]}{form}_get",
)
INDEX = "rocsparse_indextype"
TYPES = "rocsparse_index_base idx_base, rocsparse_datatype data_type"


def matrix_forms() -> Iterator[Function]:
    def form(name: str, fields: str, make: str, parts: str = "", lacks: str = "") -> Iterator[Function]:
        return DESCRIPTORS.form("SpMat", name, f"{fields}, {TYPES}", make, parts or f"abi::{name}_fields(it)", lacks)

    def listed(arrays: str, needed_if: str, types: str) -> str:
        pointers = (f"void* {each}[{needed_if}]" for each in arrays.split())
        return ", ".join((*pointers, *(f"{INDEX} {each}" for each in types.split())))

    arrays = {
        "csr": "csr_row_ptr csr_col_ind csr_val",
        "csc": "csc_col_ptr csc_row_ind csc_val",
        "coo": "coo_row_ind coo_col_ind coo_val",
        "coo_aos": "coo_ind coo_val",
        "bsr": "bsr_row_ptr bsr_col_ind bsr_val",
        "ell": "ell_col_ind ell_val",
    }
    yield from (DESCRIPTORS.set_pointers(f"rocsparse_{name}_set_pointers", name, each) for name, each in arrays.items())
    for name, make, types in (
        ("csr", made.CSR, "row_ptr_type col_ind_type"),
        ("csc", made.CSC, "col_ptr_type row_ind_type"),
        ("coo", made.COO, "idx_type"),
    ):
        yield from form(name, f"{SHAPE}, {listed(arrays[name], 'nnz', types)}", make)
    fields = f"{SHAPE}, {listed(arrays['coo_aos'], 'nnz', 'idx_type')}"
    yield from form("coo_aos", fields, made.COO_AOS, "abi::interleaved_fields(it)", "create")
    yield from form(
        "bsr",
        "int64_t mb, int64_t nb, int64_t nnzb, rocsparse_direction block_dir, int64_t block_dim, "
        + listed(arrays["bsr"], "nnzb", "row_ptr_type col_ind_type"),
        """sparse::blocked(abi::sparse_matrix({{Format::csr, {0}, {1}, {2}, abi::any_indices({5}, {8}, {10}),
        abi::any_indices({6}, {9}, {10})}}, abi::values({7}, {11})), {{{4}, {4}, {3}}})""",
        lacks="create",
    )
    yield from form(
        "ell",
        f"int64_t rows, int64_t cols, {listed(arrays['ell'], '', '')}, int64_t ell_width, {INDEX} idx_type",
        "abi::ell_matrix({0}, {1}, {4}, abi::any_indices({2}, {5}, {6}), abi::values({3}, {7}))",
        lacks="create",
    )
    yield from form(
        "bell",
        "int64_t rows, int64_t cols, rocsparse_direction ell_block_dir, int64_t ell_block_dim, int64_t ell_cols, "
        + listed(arrays["ell"], "", "idx_type"),
        "abi::blocked_ell_matrix({0}, {1}, {4}, {3}, {2}, abi::any_indices({5}, {7}, {8}), abi::values({6}, {9}))",
        "abi::blocked_ell_fields(it, it.block.by_rows)",
    )


def functions() -> Iterator[Function]:
    accessor, getter, form = DESCRIPTORS.accessor, DESCRIPTORS.getter, DESCRIPTORS.form
    fields = f"int64_t size, int64_t nnz, void* indices[nnz], void* values[nnz], {INDEX} idx_type, {TYPES}"
    yield from form("SpVec", "spvec", fields, made.SPARSE_VECTOR, "abi::fields(it)")
    yield from matrix_forms()
    fields = "int64_t size, void* values[size], rocsparse_datatype data_type"
    yield from form("DnVec", "dnvec", fields, made.DENSE_VECTOR, "abi::fields(it)")
    fields = (
        "int64_t rows, int64_t cols, int64_t ld, void* values[rows, cols], rocsparse_datatype data_type, "
        "rocsparse_order order"
    )
    yield from form("DnMat", "dnmat", fields, made.DENSE_MATRIX, "abi::fields(it)")

    for kind in INNER:
        name = kind.lower()
        yield accessor(kind, f"rocsparse_destroy_{name}_descr", "", "delete &it", "Const")
        for const, prefix in CONST.items():
            values = "const " * bool(const) + "void*& values"
            yield getter(kind, f"rocsparse_{prefix}{name}_get_values", values, "std::tuple(it.values.data)", const)
        yield accessor(kind, f"rocsparse_{name}_set_values", "void* values", "abi::store(&it.values.data, values)")

    for kind, name, parameters, parts in (
        ("SpVec", "index_base", "rocsparse_index_base* idx_base", "it.at.base"),
        ("SpMat", "index_base", "rocsparse_index_base* idx_base", "it.structure.row_indices.base"),
        ("SpMat", "size", SHAPE.replace("_t", "_t*"), "abi::sizes(it)"),
        ("SpMat", "format", "rocsparse_format* format", "abi::format_of(it)"),
        ("SpMat", "strided_batch", "int* batch_count", "it.count"),
        ("DnMat", "strided_batch", "int* batch_count, int64_t* batch_stride", "it.count, it.stride"),
    ):
        yield getter(kind, f"rocsparse_{kind.lower()}_get_{name}", parameters, f"std::tuple({parts})")

    for name, strides in (
        ("dnmat", ["batch_stride"]),
        ("spmat", []),
        ("coo", ["batch_stride"]),
        ("csr", ["offsets_batch_stride", "columns_values_batch_stride"]),
        ("csc", ["offsets_batch_stride", "rows_values_batch_stride"]),
    ):
        parameters = ", ".join(("int batch_count", *(f"int64_t {each}" for each in strides)))
        arguments = strides if name.endswith("mat") else [f"abi::MatrixFormat::{name}", strides[0], strides[-1]]
        call = f"abi::set_batch({', '.join(('it', 'batch_count', *arguments))})"
        yield accessor("DnMat" if name == "dnmat" else "SpMat", f"rocsparse_{name}_set_strided_batch", parameters, call)

    attribute = "rocsparse_spmat_attribute attribute, {}void* data, size_t data_size"
    call = "abi::{}_attribute(it, attribute, data, data_size)"
    yield accessor("SpMat", "rocsparse_spmat_get_attribute", attribute.format(""), call.format("get"), "Const")
    yield accessor("SpMat", "rocsparse_spmat_set_attribute", attribute.format("const "), call.format("set"))
