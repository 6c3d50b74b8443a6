"""roctx, which names stretches of a program for a profiler. Its Fortran module is hand-written."""

from functools import partial

from api.model import Library, plain

mark = partial(plain, family="marks and ranges")
about = partial(plain, family="version")

ROCTX = Library(
    name="roctx",
    title="roctx",
    header="roctracer/roctx.h",
    includes=("roctracer/roctx_macros.h",),
    status="void",
    handles=(("roctx_range_id_t", "uint64_t"),),
    left_out="Its Fortran module is `hipfort_roctx`.",
    functions=(
        mark("void roctxMarkA(const char* message)", "abi::mark"),
        mark("int roctxRangePushA(const char* message)", "abi::push_range"),
        mark("int roctxRangePop()", "abi::pop_range"),
        mark("roctx_range_id_t roctxRangeStartA(const char* message)", "abi::start_range"),
        mark("void roctxRangeStop(roctx_range_id_t id)", "abi::stop_range"),
        about("uint32_t roctx_version_major()", "(ROCTX_VERSION_MAJOR)"),
        about("uint32_t roctx_version_minor()", "(ROCTX_VERSION_MINOR)"),
    ),
)
