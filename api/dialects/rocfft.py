"""rocFFT. Unlike hipFFT's, a plan serves one direction and one placement."""

from collections.abc import Iterator
from functools import partial

from api.model import Enum, Function, Library, Role, plain, with_role

planning = partial(plain, family="planning")
describing = partial(plain, family="descriptions")
execution = partial(plain, family="execution")
library = partial(plain, family="library")

SIDES = ("in", "out")


def lifetime(handle: str, name: str, family: str) -> Iterator[Function]:
    yield plain(f"{handle}_create({handle}& {name})", f'abi::rocfft::create("{name}", {name})', family=family)
    yield plain(f"{handle}_destroy({handle} {name})", "abi::rocfft::destroy", family=family)


def set_data_layout() -> Function:
    params = (
        *(f"rocfft_array_type {side}_array_type" for side in SIDES),
        *(f"const size_t* {side}_offsets" for side in SIDES),
        *(f"size_t {side}_strides_size, const size_t* {side}_strides, size_t {side}_distance" for side in SIDES),
    )
    parts = ("array_type", "offsets", "strides_size", "strides", "distance")
    sides = ("{" + ", ".join(f"{side}_{part}" for part in parts) + "}" for side in SIDES)
    function = describing(
        f"rocfft_plan_description_set_data_layout(rocfft_plan_description description, {', '.join(params)})",
        f"abi::rocfft::set_layout(description, {', '.join(sides)})",
    )
    return with_role(function, Role.ARRAY, "in_offsets", "out_offsets", "in_strides", "out_strides")


PLAN_CREATE = planning(
    """rocfft_plan_create(rocfft_plan& plan, rocfft_result_placement placement, rocfft_transform_type transform_type,
    rocfft_precision precision, size_t dimensions, const size_t* lengths, size_t number_of_transforms,
    rocfft_plan_description description)""",
    "abi::rocfft::create_plan(plan, {placement, transform_type, dimensions, lengths, number_of_transforms}, precision,"
    " description)",
)

EXECUTE = execution(
    "rocfft_execute(rocfft_plan plan, void** in_buffer, void** out_buffer, rocfft_execution_info info)",
    "abi::rocfft::execute",
)

ROCFFT = Library(
    name="rocfft",
    title="rocFFT",
    header="rocfft/rocfft.h",
    includes=(),
    status="rocfft_status",
    statuses=(("invalid_arg_value", "null_pointer bad_pointer bad_value bad_enumerator"), ("failure", "")),
    refusal="rocfft_status_invalid_arg_value",
    module="hipfort_rocfft",
    module_uses=(("hipfort_rocfft", ("hipfort_rocfft_enums",)),),
    enum_tag="{}_e",
    enums=(
        Enum(
            "rocfft_status",
            "rocfft_status_",
            """
            success failure invalid_arg_value invalid_dimensions invalid_array_type invalid_strides invalid_distance
            invalid_offset invalid_work_buffer
            """,
        ),
        Enum(
            "rocfft_transform_type",
            "rocfft_transform_type_",
            "complex_forward complex_inverse real_forward real_inverse",
        ),
        Enum("rocfft_precision", "rocfft_precision_", "single double half"),
        Enum("rocfft_result_placement", "rocfft_placement_", "inplace notinplace"),
        Enum(
            "rocfft_array_type",
            "rocfft_array_type_",
            "complex_interleaved complex_planar real hermitian_interleaved hermitian_planar unset",
        ),
    ),
    fortran_enums=(Enum("rocfft_execution_mode", "rocfft_exec_mode_", "nonblocking nonblocking_with_flush blocking"),),
    handles=tuple(
        (f"rocfft_{name}", f"struct rocfft_{name}_t*") for name in ("plan", "plan_description", "execution_info")
    ),
    version=(
        ("rocfft_version_major", 1),
        ("rocfft_version_minor", 0),
        ("rocfft_version_patch", 29),
        ("rocfft_version_tweak", 0),
    ),
    left_out="Callbacks, the kernel cache, and fields over several devices are missing. Half precision is refused.",
    functions=(
        library("rocfft_setup()", "abi::rocfft::do_nothing"),
        library("rocfft_cleanup()", "abi::rocfft::do_nothing"),
        library("rocfft_get_version_string(char* buf, size_t len)", "abi::rocfft::write_version"),
        *lifetime("rocfft_plan_description", "description", "descriptions"),
        set_data_layout(),
        describing(
            "rocfft_plan_description_set_scale_factor(rocfft_plan_description description, double scale_factor)",
            "abi::rocfft::set_scale",
        ),
        with_role(PLAN_CREATE, Role.ARRAY, "lengths"),
        planning("rocfft_plan_destroy(rocfft_plan plan)", "abi::rocfft::destroy"),
        planning("rocfft_plan_get_work_buffer_size(rocfft_plan plan, size_t& size_in_bytes)", "abi::rocfft::work_size"),
        planning("rocfft_plan_get_print(rocfft_plan plan)", "abi::rocfft::print"),
        *lifetime("rocfft_execution_info", "info", "execution"),
        execution(
            """rocfft_execution_info_set_work_buffer(rocfft_execution_info info, void* work_buffer,
            size_t size_in_bytes)""",
            "abi::rocfft::set_work_buffer",
        ),
        execution(
            "rocfft_execution_info_set_stream(rocfft_execution_info info, void* stream)", "abi::rocfft::set_stream"
        ),
        with_role(EXECUTE, Role.POINTERS, "in_buffer", "out_buffer"),
    ),
)
