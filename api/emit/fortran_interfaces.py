"""The Fortran generic of one C function: its binding, and the wrappers that take Fortran's own arrays."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass

from api.emit import fortran_blas
from api.emit.fortran_text import POINTER, TYPES, Procedure, admitting, generic, indented
from api.model import Function, Param, Role

# What the wrappers take from the module sheaf_array_arguments.
ARRAY_HELPERS = (
    "footprint, operand, refuses, leading_dimension, member_list, spacing_of, "
    "band, general, packed, pick, triangle, triangular_band, vector"
)


class Arrays(enum.Enum):
    """How a wrapper takes the function's arrays."""

    ADDRESSES = "c_ptrs"  # as the binding does
    POINTER_LISTS = "lists"  # a batch's pointers as a rank-1 array
    TYPED = "arrays"  # the data itself, of any rank


@dataclass(frozen=True)
class Interface:
    declarations: list[str]
    wrappers: list[Procedure]


def interface(function: Function, refusal: str, extra: tuple[Procedure, ...] = ()) -> Interface:
    """`refusal` names the status of a wrapper that refuses a call. `extra` are more wrappers for the generic."""
    dummies = {param.keyword: _bound(param) for param in function.params}
    bound = Procedure(function.name + "_", dummies, binding=function.name)
    roles = {param.role for param in function.params}
    # If a program gets c_loc only through another module, gfortran 12 lets it match any type, and takes the last match.
    # So a form that takes an address comes after the one that takes an array in its place.
    result_types = (True, False) if Role.RESULT in roles else (False,)
    array_wrappers = list(fortran_blas.transfers(function, refusal))
    if any(_is_data(param) for param in function.params):
        has_secondary = any(param.is_secondary for param in function.params)
        typings = (True, False) if has_secondary else result_types
        array_wrappers += (_wrapper(function, Arrays.TYPED, typed, refusal) for typed in typings)
    wrappers = [*extra, *array_wrappers]
    # gfortran 12 ignores the rank of a c_ptr and takes the last match. So the binding comes last, being the one scalar
    # form that it hands an array to correctly, and typed results have no scalar form beside the list.
    if Role.POINTERS in roles:
        wrappers += (_wrapper(function, Arrays.POINTER_LISTS, typed, refusal) for typed in result_types)
    elif Role.RESULT in roles:
        wrappers.append(_wrapper(function, Arrays.ADDRESSES, True, refusal))
    if function.spare_dummy:
        spare = {function.spare_dummy.keyword: _bound(function.spare_dummy)}
        call = f"status = {bound.name}({', '.join(dummies)})"
        wrappers.append(Procedure(function.name + "_spare", dummies | spare, (call,)))

    declarations = ["interface", *indented(bound.lines()), "end interface"]
    if function.family == "trmm":
        if function.name.startswith("rocblas"):
            name = function.name.replace("trmm", "trmm_outofplace")
            declarations += _generics(name, [*wrappers, bound], array_wrappers)
            declarations += generic(name + "_", [bound.name])
        in_place = [fortran_blas.in_place(function, each) for each in (*array_wrappers, bound)]
        array_wrappers += in_place[:-1]
        wrappers = [*in_place, *(fortran_blas.in_place(function, each) for each in wrappers[1:]), *wrappers]
    declarations += _generics(function.name, [*wrappers, bound], array_wrappers)
    if wrappers:
        declarations.append("private :: " + ", ".join(each.name for each in wrappers))
    return Interface([*declarations, ""], wrappers)


def _generics(name: str, specifics: list[Procedure], array_wrappers: list[Procedure]) -> Iterator[str]:
    yield from generic(name, (each.name for each in specifics))
    for alias in ("full_rank", "rank_0", "rank_1") if array_wrappers else ():
        yield from generic(f"{name}_{alias}", (each.name for each in array_wrappers))


def _is_data(param: Param) -> bool:
    return param.role is Role.ARRAY or (param.role is Role.POINTERS and bool(param.shape) and not param.is_secondary)


def _bound(param: Param) -> str:
    if param.role is Role.REFERENCE:
        return TYPES[param.element]
    if param.role is Role.POINTERS:
        return POINTER
    return (POINTER if "*" in param.ctype else TYPES[param.element]) + ", value"


def _wrapper(function: Function, arrays: Arrays, typed_results: bool, refusal: str) -> Procedure:
    def is_typed(param: Param) -> bool:
        if param.role is Role.RESULT:
            return typed_results
        return arrays is Arrays.TYPED and (_is_data(param) or (param.is_secondary and typed_results))

    dummies, actuals = {}, {}
    for param in function.params:
        name = param.keyword
        dummies[name], actuals[name] = _bound(param), name
        if is_typed(param):
            # Without `contiguous`, the compiler never copies the data, which may be on a GPU.
            dummies[name], actuals[name] = f"{TYPES[param.element]}, target, dimension(..)", f"{name}_%address"
        elif param.role is Role.POINTERS:
            # The compiler gathers a section. For an assumed rank, gfortran 12 would pass a scalar c_ptr's value in
            # place of its address.
            dummies[name], actuals[name] = f"{POINTER}, dimension(*)", f"{name}(1)"

    count = next((param.name for param in function.params if param.is_count), "")
    operands = {param.keyword: _operand(function, param, count) for param in function.params if is_typed(param)}
    checks = admitting(function.name, refusal, operands) if operands else []
    batches = [param for param in function.params if param.role is Role.POINTERS and is_typed(param)]
    body = _batched_call(function, batches, actuals, checks, count) if batches else [*checks, _call(function, actuals)]
    return Procedure(function.name + f"_{arrays.value}" + "_typed" * typed_results, dummies, tuple(body))


def _operand(function: Function, param: Param, count: str) -> str:
    """What `refuses` is told of an array."""
    if not param.shape:
        return ""
    has_lists = any(each.role is Role.POINTERS for each in function.params)
    arguments = [param.shape.layout, *[f"'{param.shape.step}'"] * bool(param.shape.step)]
    if stride := next((each.name for each in function.params if each.stride_of == param.name), None):
        arguments += (f"count={count}", f"stride={stride}")
    elif param.role is Role.POINTERS:
        arguments += (f"count={count}", f"member_rank={param.shape.rank}")
    elif count and (has_lists or not any(each.stride_of for each in function.params)):  # They lie back to back.
        arguments.append(f"count={count}")
    return ", ".join(arguments)


def _call(target: Function, actuals: dict[str, str]) -> str:
    return f"status = {target.name}_({', '.join(actuals[param.keyword] for param in target.params)})"


def _batched_call(
    function: Function, batches: list[Param], actuals: dict[str, str], checks: list[str], count: str
) -> list[str]:
    """Passes the data of a batch to the strided twin or, where that cannot take it, as lists of pointers."""
    twin = function.strided_twin
    if twin and all(param in batches for param in function.params if param.role is Role.POINTERS):
        # The twin may name its arguments differently.
        strides = [param for param in twin.params if param.stride_of and param not in function.params]
        shared = (param for param in twin.params if param not in strides)
        pairs = list(zip(shared, function.params, strict=True))
        own = {theirs.name: ours for theirs, ours in pairs}
        passed = {theirs.keyword: actuals[ours.keyword] for theirs, ours in pairs}
        for stride in strides:
            array = own[stride.stride_of]
            assert array.shape
            passed[stride.keyword] = (
                f"{array.name}_%stride" if array in batches else f"spacing_of({array.shape.layout})"
            )
        return [*checks, _call(twin, passed)]

    lists = {param.name: f"list_{param.name}" for param in batches}
    return [
        *(f"{POINTER}, pointer :: {listed}(:)" for listed in lists.values()),
        *checks,
        *(f"{listed} => member_list({name}_, {count})" for name, listed in lists.items()),
        _call(function, actuals | {name: f"{listed}(1)" for name, listed in lists.items()}),
        *(f"deallocate ({listed})" for listed in lists.values()),
    ]
