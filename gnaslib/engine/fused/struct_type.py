"""Lets kernels read C structs that NumPy wrote. Numba's own records cannot hold pointers."""

from typing import Any, get_type_hints

import numpy as np
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model
from numba.np.numpy_support import as_dtype


class Struct(types.Type):
    """The address of a read-only struct."""

    def __init__(self, declaration: type) -> None:
        hints = get_type_hints(declaration, include_extras=True)
        self.members = {name: hint.__metadata__[0] for name, hint in hints.items()}
        fields = [
            (name, np.intp if isinstance(member, types.CPointer) else as_dtype(member))
            for name, member in self.members.items()
        ]
        self.layout = np.dtype(fields, align=True)
        super().__init__(declaration.__name__)


register_model(Struct)(models.OpaqueModel)


@infer_getattr
class _MemberTypes(AttributeTemplate):
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        return struct.members.get(name)


@lower_getattr_generic(Struct)
def _read_member(context: Any, builder: Any, struct: Any, address: Any, name: str) -> Any:
    offset = context.get_constant(types.intp, struct.layout.fields[name][1])
    pointer = context.get_value_type(struct.members[name]).as_pointer()
    value = builder.load(builder.bitcast(builder.gep(address, [offset]), pointer))
    # No kernel writes a struct, so LLVM may keep its members in registers across stores.
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def declare(declaration: type) -> tuple[np.dtype, Any]:
    """The dtype that Python fills in, and the function with which kernels read an address."""
    struct = Struct(declaration)

    @intrinsic
    def struct_at(_: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            return builder.inttoptr(values[0], context.get_value_type(struct))

        return struct(types.int64), generate

    return struct.layout, struct_at
