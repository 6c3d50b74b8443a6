"""hipFFT. Each way of giving a shape comes with five verbs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from api.model import Enum, Function, Library, Role, plain, with_role

planning = partial(plain, family="planning")
setting = partial(plain, family="settings")


def many(integer: str) -> tuple[str, str]:
    sides = (f"{integer}* {side}nembed, {integer} {side}stride, {integer} {side}dist" for side in "io")
    return (
        f"int rank, {integer}* n, {', '.join(sides)}, hipfftType type, {integer} batch",
        f"abi::fft_shape<{integer}>" + "({rank, n, {inembed, istride, idist}, {onembed, ostride, odist}, type, batch})",
    )


# The end of the name, the parameters, and the C++ that makes a shape of them.
SHAPES = {
    "1d": ("int nx, hipfftType type, int batch", "abi::fft_shape({nx}, type, batch)"),
    "2d": ("int nx, int ny, hipfftType type", "abi::fft_shape({nx, ny}, type, 1)"),
    "3d": ("int nx, int ny, int nz, hipfftType type", "abi::fft_shape({nx, ny, nz}, type, 1)"),
    "Many": many("int"),
    "Many64": many("long long"),
}


def plans() -> Iterator[Function]:
    for suffix, (params, shape) in SHAPES.items():
        measure = f"abi::measure_plan({shape}, workSize)"
        sized = f"{params}, size_t* workSize"
        verbs = [
            planning(f"hipfftMakePlan{suffix}(hipfftHandle plan, {sized})", f"abi::make_plan(plan, {shape}, workSize)"),
            planning(f"hipfftGetSize{suffix}(hipfftHandle plan, {sized})", measure),
        ]
        if suffix != "Many64":
            plan = planning(
                f"hipfftPlan{suffix}(hipfftHandle& plan, {params})", f"abi::make_plan(*plan, {shape}, nullptr)"
            )
            verbs.insert(0, replace(plan, body=("abi::create_plan(plan);", *plan.body)))
            verbs.append(planning(f"hipfftEstimate{suffix}({sized})", measure))
        yield from (with_role(function, Role.ARRAY, "n", "inembed", "onembed") for function in verbs)


def executions() -> Iterator[Function]:
    types = {"R": "hipfftReal", "C": "hipfftComplex", "D": "hipfftDoubleReal", "Z": "hipfftDoubleComplex"}
    for kind in ("C2C", "R2C", "C2R", "Z2Z", "D2Z", "Z2D"):
        source, target = kind.split("2")
        params = f"hipfftHandle plan, {types[source]}* idata, {types[target]}* odata"
        if source == target:
            params, direction = params + ", int direction", "direction"
        else:
            direction = "HIPFFT_FORWARD" if source in "RD" else "HIPFFT_BACKWARD"
        call = f"abi::execute(plan, HIPFFT_{kind}, idata, odata, {direction})"
        yield with_role(plain(f"hipfftExec{kind}({params})", call, family="execution"), Role.ARRAY, "idata", "odata")


HIPFFT = Library(
    name="hipfft",
    title="hipFFT",
    header="hipfft/hipfft.h",
    includes=("hip/hip_runtime_api.h", "hipfft/hipfft_scalars.h"),
    status="hipfftResult",
    statuses=(
        ("INVALID_PLAN", "null_handle"),
        ("INVALID_VALUE", "null_pointer bad_pointer bad_value"),
        ("INVALID_SIZE", "bad_size"),
        ("INVALID_TYPE", "bad_enumerator"),
        ("NOT_IMPLEMENTED", "not_supported"),
        ("ALLOC_FAILED", "out_of_memory"),
        ("SETUP_FAILED", "not_initialized no_device"),
        ("INTERNAL_ERROR", "internal"),
        ("EXEC_FAILED", ""),
    ),
    refusal="HIPFFT_INVALID_VALUE",
    module="hipfort_hipfft",
    module_uses=(("hipfort_hipfft", ("hipfort_hipfft_enums", "hipfort_hipfft_params")),),
    enum_tag="{}_t",
    enums=(
        Enum(
            "hipfftResult",
            "HIPFFT_",
            """
            SUCCESS INVALID_PLAN ALLOC_FAILED INVALID_TYPE INVALID_VALUE INTERNAL_ERROR EXEC_FAILED SETUP_FAILED
            INVALID_SIZE UNALIGNED_DATA INCOMPLETE_PARAMETER_LIST INVALID_DEVICE PARSE_ERROR NO_WORKSPACE
            NOT_IMPLEMENTED NOT_SUPPORTED=16
            """,
        ),
        Enum("hipfftType", "HIPFFT_", "C2C=0x29 R2C C2R=0x2c Z2Z=0x69 D2Z Z2D=0x6c"),
        Enum("hipfftLibraryPropertyType", "HIPFFT_", "MAJOR_VERSION MINOR_VERSION PATCH_LEVEL"),
    ),
    flags=(Enum("directions", "HIPFFT_", "FORWARD=-1 BACKWARD=1"),),
    handles=(("hipfftHandle", "struct hipfftHandle_t*"),),
    fortran_types=(
        ("hipfftReal", "real(c_float)"),
        ("hipfftDoubleReal", "real(c_double)"),
        ("hipfftComplex", "complex(c_float_complex)"),
        ("hipfftDoubleComplex", "complex(c_double_complex)"),
    ),
    version=(
        ("hipfftVersionMajor", 1),
        ("hipfftVersionMinor", 0),
        ("hipfftVersionPatch", 15),
        ("hipfftVersionTweak", 0),
    ),
    left_out="`hipfftXt.h` is missing.",
    functions=(
        planning("hipfftCreate(hipfftHandle& plan)", "abi::create_plan"),
        planning("hipfftDestroy(hipfftHandle plan)", "abi::destroy_plan"),
        *plans(),
        planning("hipfftGetSize(hipfftHandle plan, size_t* workSize)", "abi::plan_size"),
        setting("hipfftExtPlanScaleFactor(hipfftHandle plan, double scalefactor)", "abi::set_scale"),
        setting("hipfftSetAutoAllocation(hipfftHandle plan, int autoAllocate)", "abi::set_work_area_ownership"),
        setting("hipfftSetWorkArea(hipfftHandle plan, void* workArea)", "abi::set_work_area"),
        setting("hipfftSetStream(hipfftHandle plan, hipStream_t stream)", "abi::set_plan_stream"),
        *executions(),
        plain("hipfftGetVersion(int* version)", "abi::fft_version", family="version"),
        plain("hipfftGetProperty(hipfftLibraryPropertyType type, int* value)", "abi::fft_property", family="version"),
    ),
)
