"""Turns a hipSPARSE declaration into its functions, one for each precision.

A declaration lists the parameters as C does, with `T` for the element type, and says what each must satisfy:

    int m                   is not negative
    const T& alpha          is not null; Fortran passes a variable
    const int rows[m, n]    an array, which is not null unless m or n is zero
    T* result               is not null; Fortran passes a variable, an array or a c_ptr
    void* pBuffer[]         may be null

The entry point checks that and makes the call, in which each parameter's name stands for its translation: an enumerator
decoded, a descriptor as its object, an array of T as `Values`, and the handle as its `Context`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from api.model import COMPLEX_TYPES, Function, Param, Role
from api.table.hipsparse_enums import ENUMS

ELEMENTS = {"s": "float", "d": "double", **COMPLEX_TYPES["hip"]}

# The opaque types: how C declares them, and what they point to.
OBJECTS = {
    "hipsparseMatDescr_t": ("void*", "sparse::Descriptor"),
    **{
        f"hipsparse{const.title()}{kind}Descr_t": (f"{const} void*".strip(), f"{const} sparse::{inner}".strip())
        for kind, inner in {
            "SpVec": "SparseVector",
            "SpMat": "SparseMatrix",
            "DnVec": "DenseVector",
            "DnMat": "DenseMatrix",
        }.items()
        for const in ("", "const")
    },
    **{
        f"{name}_t": (f"struct {name}*", inner)
        for name, inner in {
            "csrsv2Info": "sparse::Analysis",
            "csrsm2Info": "sparse::Analysis",
            "csrilu02Info": "sparse::Analysis",
            "csric02Info": "sparse::Analysis",
            "csru2csrInfo": "sparse::Unsorting",
            "csrgemm2Info": "sparse::ChosenTerms",
            "hipsparseSpGEMMDescr": "sparse::ProductPlan",
            "hipsparseSpSVDescr": "abi::Stateless",
            "hipsparseSpSMDescr": "abi::Stateless",
        }.items()
    },
}

# Sheaf picks its own methods, so these only have to be in range.
HINTS = {
    enum.name: max(value for _, value in enum.items()) for enum in ENUMS if enum.name.endswith(("Alg_t", "Policy_t"))
}
OPTIONS = {enum.name for enum in ENUMS} - HINTS.keys() | {"hipDataType"}
SIGNED = ("algo", "enable_boost")


@dataclass(frozen=True)
class Declared:
    ctype: str  # with T
    name: str
    role: Role
    needed_if: str | None  # what the brackets hold

    @staticmethod
    def parse(text: str) -> "Declared":
        found = re.fullmatch(r"(.+) (\w+)(?:\[(.*)\])?", text.strip())
        assert found, text
        ctype, name, needed_if = found.groups()
        bare = ctype.removeprefix("const ")
        if ctype.endswith("&"):
            return Declared(ctype[:-1] + "*", name, Role.REFERENCE, needed_if)
        if needed_if is not None and bare in ("T", "int"):
            return Declared(ctype + "*", name, Role.ARRAY, needed_if)
        is_result = ctype.endswith("*") and bare not in ("void*", "char*")
        return Declared(ctype, name, Role.RESULT if is_result else Role.VALUE, needed_if)

    @property
    def bare(self) -> str:
        return self.ctype.removeprefix("const ")

    def check(self) -> str | None:
        arguments = f'"{self.name}", {self.name}'
        if self.bare in HINTS:
            return f"abi::check_hint({arguments}, {HINTS[self.bare]});"
        if self.bare in OPTIONS:
            decode = "decode_value_type" if self.bare == "hipDataType" else "decode"
            return f"[[maybe_unused]] const auto decoded_{self.name} = abi::{decode}({arguments});"
        if self.bare in ("int", "int64_t") and self.name not in SIGNED:
            return f"check_size({arguments});"
        if self.needed_if != "" and (self.bare in OBJECTS or self.ctype.endswith("*")):
            condition = f"if (abi::all({self.needed_if})) " if self.needed_if else ""
            return f"{condition}check_pointer({arguments});"
        return None

    def translation(self) -> str:
        if self.bare == "hipsparseHandle_t":
            return "context"
        if self.bare in OPTIONS:
            return f"decoded_{self.name}"
        if self.bare == "hipsparseMatDescr_t":
            return f"abi::descriptor({self.name})"
        if self.bare in OBJECTS:
            return f"abi::object<{OBJECTS[self.bare][1]}>({self.name})"
        return f"abi::values({self.name})" if self.bare == "T*" and self.role is not Role.REFERENCE else self.name


def routine(name: str, parameters: str, call: str, *, family: str = "", prefixes: str = "sdcz") -> Iterator[Function]:
    """A ? in the name stands for the precision."""
    declared = [Declared.parse(text) for text in re.split(r",(?![^\[]*\])", " ".join(parameters.split()))]
    translations = {each.name: each.translation() for each in declared}

    def translated(text: str) -> str:
        return re.sub(r'(?<![\w.:"])\w+\b(?!::)', lambda word: translations.get(word[0], word[0]), text)

    call = " ".join(call.split())
    body = ["[[maybe_unused]] const auto& context = abi::context(handle);"] * ("handle" in translations)
    # What a condition looks at has been checked before it.
    for each in sorted(declared, key=lambda each: bool(each.needed_if)):
        condition = translated(each.needed_if) if each.needed_if else each.needed_if
        if check := replace(each, needed_if=condition).check():
            body.append(check)
    body.append(f"return {translated(call)};")
    unused = [name for name in translations if not re.search(rf"\b{name}\b", " ".join(body))]
    body = [f"static_cast<void>({name});" for name in unused] + body

    for prefix in prefixes if "?" in name else "s":
        params = tuple(Param(re.sub(r"\bT\b", ELEMENTS[prefix], each.ctype), each.name, each.role) for each in declared)
        stem = re.sub(r"^[?X]|Nnz$|_.*", "", name)
        yield Function("hipsparse" + name.replace("?", prefix.upper()), family or stem, params, tuple(body))


def renamed(function: Function, old: str, new: str) -> Function:
    """For where ROCm spells a parameter irregularly, since its name is its keyword in Fortran."""
    params = tuple(replace(param, name=new) if param.name == old else param for param in function.params)
    return replace(function, params=params, body=tuple(line.replace(old, new) for line in function.body))
