"""rocSPARSE. Its handle and its descriptors are the same objects as hipSPARSE's."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from api.dialects import (
    checks,
    rocsparse_arrays,
    rocsparse_conversions,
    rocsparse_descriptors,
    rocsparse_enums,
    rocsparse_generic,
    sparse,
)
from api.dialects.dialect import Dialect, meanings, snake_case
from api.dialects.rocsparse_descriptors import DESCRIPTORS
from api.dialects.sparse import about, descriptor, handle, info
from api.dialects.spelling import functions
from api.model import COMPLEX_TYPES, Function, Library
from api.routines.arguments import FIRST_VALUES

STATUSES = (
    ("invalid_handle", "null_handle"),
    ("invalid_pointer", "null_handle_address null_pointer bad_pointer"),
    ("invalid_size", "bad_size"),
    ("invalid_value", "bad_value bad_resource bad_enumerator"),
    ("not_implemented", "not_supported"),
    ("requires_sorted_storage", "unsorted_storage"),
    ("memory_error", "out_of_memory"),
    ("not_initialized", "not_initialized no_device"),
    ("zero_pivot", "Outcome::zero_pivot"),
    ("internal_error", ""),
)

OBJECTS = ("handle", "mat_descr", "mat_info", "hyb_mat", "color_info", "sparse_to_sparse_descr")
POINTERS = {
    **{f"rocsparse_{name}": f"struct _rocsparse_{name}*" for name in OBJECTS},
    **DESCRIPTORS.pointers(lambda kind: f"struct _rocsparse_{kind.lower()}_descr"),
}

own = partial(meanings, rocsparse_enums.ENUMS)

DIALECT = Dialect(
    prefix="rocsparse_",
    naming=snake_case,
    handle="rocsparse_handle",
    status="rocsparse_status",
    types={
        **COMPLEX_TYPES["rocsparse"],
        **DESCRIPTORS.types(),
        **{name: f"rocsparse_{name}" for name in ("operation", "direction", "index_base", "action", "datatype")},
        "integer": "rocsparse_int",
        "int": "rocsparse_int",
        "partition": "rocsparse_hyb_partition",
        "index_type": "rocsparse_indextype",
        "const Descriptor": "const rocsparse_mat_descr",
        "const Info": "const rocsparse_mat_info",
        "Info": "rocsparse_mat_info",
        "const Hybrid": "const rocsparse_hyb_mat",
        "Hybrid": "rocsparse_hyb_mat",
    },
    entries=(*rocsparse_arrays.entries(), *rocsparse_conversions.entries(), *rocsparse_generic.entries()),
    enumerators={
        **own("rocsparse_direction", FIRST_VALUES["operation"]),
        **own("rocsparse_index_base"),
        **own("rocsparse_action"),
        **own("rocsparse_hyb_partition"),
        **own("rocsparse_indextype", names="i32 i64"),
        "rocsparse_datatype": tuple((value, value) for value in (151, 152, 154, 155)),
    },
    rules={ctype: f"check_meaning<{ctype}>(call, at)" for ctype in ("rocsparse_datatype", "rocsparse_indextype")},
    checks=checks.dependent_last,
    by_reference="alpha beta c s tol boost_val position threshold fraction colour_count bytes iterations",
)


def objects() -> Iterator[Function]:
    for name, inner, param, family in (
        ("mat_descr", "sparse::Descriptor", "descr", descriptor),
        ("mat_info", "sparse::Info", "info", info),
        ("hyb_mat", "sparse::Hybrid", "hyb", info),
        ("color_info", "abi::Stateless", "info", info),
    ):
        ctype = f"rocsparse_{name}"
        yield family(f"rocsparse_create_{name}({ctype}& {param})", f'abi::create<{inner}>("{param}", {param})')
        yield family(f"rocsparse_destroy_{name}({ctype} {param})", f"abi::destroy<{inner}>")
        yield family(f"rocsparse_copy_{name}({ctype} dest, const {ctype} src)", f"abi::copy<{inner}>")

    ctype = "rocsparse_sparse_to_sparse_descr"
    operands = "rocsparse_const_spmat_descr source, rocsparse_spmat_descr target, rocsparse_sparse_to_sparse_alg alg"
    yield info(f"rocsparse_create_sparse_to_sparse_descr({ctype}& descr, {operands})", "abi::create_conversion")
    yield info(f"rocsparse_destroy_sparse_to_sparse_descr({ctype} descr)", "abi::destroy<abi::Stateless>")
    yield info(f"rocsparse_sparse_to_sparse_permissive({ctype} descr)", 'check_pointer("descr", descr)')


def uses_of_info() -> Iterator[Function]:
    both, found = "rocsparse_handle handle, rocsparse_mat_info info", "abi::info_of(handle, info)"
    for form in ("csr", "bsr"):
        yield info(f"rocsparse_{form}mv_clear({both})", f"static_cast<void>({found})")  # Its analysis keeps nothing.
        for name in (f"{form}{each}" for each in ("sv", "sm", "ilu0", "ic0")):
            parameters = both.replace(", ", ", const rocsparse_mat_descr descr, ") if name == "csrsv" else both
            function = info(f"rocsparse_{name}_clear({parameters})", f"{found}.clear(sparse::Solver::{name})")
            yield replace(function, body=("static_cast<void>(descr);",) * (name == "csrsv") + function.body)
    for name in ("csrilu0", "csric0"):
        setting = f"abi::store(&{found}.pivots.singular_tolerance, tolerance)"
        yield info(f"rocsparse_{name}_set_tolerance({both}, double tolerance)", setting)
        yield info(f"rocsparse_{name}_get_tolerance({both}, double* tolerance)", "abi::get_tolerance")


def descriptor_property(name: str, parameter: str, field: str) -> Iterator[Function]:
    names = (f"rocsparse_set_mat_{name}", f"rocsparse_get_mat_{name}")
    return sparse.descriptor_property(names, "rocsparse_mat_descr descr", parameter, field, rocsparse_enums.ENUMS)


ROCSPARSE = Library(
    name="rocsparse",
    title="rocSPARSE",
    header="rocsparse/rocsparse.h",
    includes=("hip/hip_runtime_api.h", "rocsparse/rocsparse_scalars.h"),
    status="rocsparse_status",
    statuses=STATUSES,
    refusal="rocsparse_status_invalid_size",
    module="hipfort_rocsparse",
    module_uses=(("hipfort_rocsparse", ("hipfort_rocsparse_enums",)),),
    enums=rocsparse_enums.ENUMS,
    fortran_enums=rocsparse_enums.FORTRAN_ONLY,
    enum_tag="{}_",
    handles=tuple(POINTERS.items()),
    fortran_types=(("rocsparse_int", "integer(c_int)"),),
    version=(
        ("ROCSPARSE_VERSION_MAJOR", 3),
        ("ROCSPARSE_VERSION_MINOR", 2),
        ("ROCSPARSE_VERSION_PATCH", 0),
        ("ROCSPARSE_VERSION_TWEAK", 0),
    ),
    left_out="The debugging switches, the `check_` validators, "
    "the iterative triangular solves, and `bsrmv_ex` and `spmv_ex` are left out.",
    functions=(
        handle("rocsparse_create_handle(rocsparse_handle& handle)", "abi::create_sparse_handle"),
        handle("rocsparse_destroy_handle(rocsparse_handle handle)", "abi::destroy_handle"),
        handle("rocsparse_set_stream(rocsparse_handle handle, hipStream_t stream)", "abi::set_stream"),
        handle("rocsparse_get_stream(rocsparse_handle handle, hipStream_t& stream)", "abi::get_stream"),
        *(
            handle(
                f"rocsparse_{verb}_pointer_mode(rocsparse_handle handle, rocsparse_pointer_mode{star} pointer_mode)",
                f"abi::{verb}_pointer_mode",
            )
            for verb, star in (("set", ""), ("get", "*"))
        ),
        about("rocsparse_get_version(rocsparse_handle handle, int* version)", "abi::rocsparse_version"),
        about("rocsparse_get_git_rev(rocsparse_handle handle, char* rev)", "abi::rocsparse_revision"),
        about("const char* rocsparse_get_status_name(rocsparse_status status)", "abi::name_of", module=None),
        about("const char* rocsparse_get_status_description(rocsparse_status status)", "abi::words_of", module=None),
        *objects(),
        *descriptor_property("type", "rocsparse_matrix_type type", "type"),
        *descriptor_property("fill_mode", "rocsparse_fill_mode fill_mode", "triangle"),
        *descriptor_property("diag_type", "rocsparse_diag_type diag_type", "diagonal"),
        *descriptor_property("index_base", "rocsparse_index_base base", "base"),
        *descriptor_property("storage_mode", "rocsparse_storage_mode storage_mode", "is_unsorted"),
        *uses_of_info(),
        *rocsparse_descriptors.functions(),
        *functions(DIALECT),
    ),
)
