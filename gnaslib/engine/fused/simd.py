"""Gives Numba LLVM's vectors and raw pointers, so that kernels read like their formulas.

A `Row` is 32 floats that take ordinary arithmetic, with scalars broadcast. LLVM splits it over
whatever registers the CPU has. Pointers index like arrays, without bounds or reference counts.
"""

import operator
from collections.abc import Callable
from typing import Annotated, Any

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

LANES = 32

_options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
kernel = njit(**_options)
inlined = njit(forceinline=True, **_options)


class Vector(types.Type):
    def __init__(self, element: Any, lanes: int = LANES) -> None:
        self.element, self.lanes = element, lanes
        super().__init__(f"{element}x{lanes}")


@register_model(Vector)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


ROW, BITS, MASK = Vector(types.float32), Vector(types.uint32), Vector(types.boolean)

# Annotations for kernels. The second argument is the Numba type, which `structs` reads.
Row = Annotated[Any, ROW]
Bits = Annotated[Any, BITS]
Mask = Annotated[Any, MASK]
Rows = Annotated[Any, types.CPointer(ROW)]  # must be aligned to a whole Row
Floats = Annotated[Any, types.CPointer(types.float32)]
Indices = Annotated[Any, types.CPointer(types.uint32)]
Int = Annotated[int, types.int64]
Float = Annotated[float, types.float32]

_INT = ir.IntType(32)
_LANE_NUMBERS = ir.Constant(ir.VectorType(_INT, LANES), list(range(LANES)))


def _broadcast(context: Any, builder: Any, value: Any, given: Any, vector: Vector) -> Any:
    if given == vector:
        return value
    empty = ir.Constant(context.get_value_type(vector), ir.Undefined)
    scalar = context.cast(builder, value, given, vector.element)
    first = builder.insert_element(empty, scalar, _INT(0))
    return builder.shuffle_vector(
        first, empty, ir.Constant(ir.VectorType(_INT, vector.lanes), None)
    )


def _call(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.call(function, arguments, **options)


def _define(operation: Any, vector: Vector, result: Vector, emit: Callable[..., Any]) -> None:
    """Overload a binary operator for a vector and a vector or scalar."""

    @infer_global(operation)
    class _Typing(AbstractTemplate):
        def generic(self, operands: tuple[Any, Any], _: Any) -> Any:
            return result(*operands) if vector in operands else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_broadcast(context, builder, *pair, vector) for pair in pairs))

    for operands in ((vector, vector), (vector, types.Number), (types.Number, vector)):
        lower_builtin(operation, *operands)(generate)


def _arithmetic(instruction: str, *flags: str) -> Callable[..., Any]:
    return lambda builder, a, b: getattr(builder, instruction)(a, b, flags=flags)


def _comparison(instruction: str, symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: getattr(builder, instruction)(symbol, a, b)


for _name in ("add", "sub", "mul"):
    for _operation in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        # "contract" allows fused multiply-adds and nothing else: NaN still spreads.
        _define(_operation, ROW, ROW, _arithmetic(f"f{_name}", "contract"))
        _define(_operation, BITS, BITS, _arithmetic(_name))
_define(operator.truediv, ROW, ROW, _arithmetic("fdiv"))
_define(operator.xor, BITS, BITS, _arithmetic("xor"))
_define(operator.lshift, BITS, BITS, _arithmetic("shl"))
_define(operator.rshift, BITS, BITS, _arithmetic("lshr"))
for _operation, _symbol in ((operator.lt, "<"), (operator.gt, ">"), (operator.eq, "==")):
    _define(_operation, ROW, MASK, _comparison("fcmp_ordered", _symbol))
    _define(_operation, BITS, MASK, _comparison("icmp_unsigned", _symbol))


@intrinsic
def splat(_: Any, value: Any) -> Any:
    """A Row with one value in every lane."""
    return ROW(value), lambda context, b, _, args: _broadcast(context, b, args[0], value, ROW)


@intrinsic
def lane_numbers(_: Any) -> Any:
    return BITS(), lambda *_: _LANE_NUMBERS


@intrinsic
def where(_: Any, mask: Any, chosen: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        pairs = zip(values[1:], (chosen, other), strict=True)
        return builder.select(values[0], *(_broadcast(context, builder, *p, ROW) for p in pairs))

    return ROW(MASK, chosen, other), generate


@intrinsic
def total(_: Any, row: Any) -> Any:
    """The sum of a Row's lanes."""

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        name, zero = f"llvm.vector.reduce.fadd.v{LANES}f32", ir.FloatType()(-0.0)
        return _call(builder, name, zero.type, zero, values[0], fastmath=("reassoc",))

    return types.float32(ROW), generate


def _reinterpret(given: Any, result: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(result))

    return result(given), generate


@intrinsic
def as_bits(_: Any, row: Any) -> Any:
    return _reinterpret(ROW, BITS)


@intrinsic
def as_row(_: Any, bits: Any) -> Any:
    return _reinterpret(BITS, ROW)


@intrinsic
def floats(_: Any, rows: Any) -> Any:
    """The memory of some Rows, float by float."""
    return _reinterpret(rows, types.CPointer(types.float32))


@intrinsic
def rows_at(_: Any, address: Any) -> Any:
    rows = types.CPointer(ROW)
    return rows(types.int64), lambda c, b, _, args: b.inttoptr(args[0], c.get_value_type(rows))


@intrinsic
def at(_: Any, pointer: Any, offset: Any) -> Any:
    """The pointer to `pointer[offset]`."""
    return pointer(pointer, types.int64), lambda _c, b, _s, args: b.gep(args[0], [args[1]])


@intrinsic
def load(_: Any, pointer: Any) -> Any:
    """The next 32 floats, at any alignment."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        rows = builder.bitcast(values[0], context.get_value_type(ROW).as_pointer())
        return builder.load(rows, align=4)

    return ROW(pointer), generate


@intrinsic
def store(_: Any, pointer: Any, row: Any, mask: Any) -> Any:
    """Write the lanes that `mask` selects, at any alignment."""

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> None:
        rows = builder.bitcast(values[0], values[1].type.as_pointer())
        name = f"llvm.masked.store.v{LANES}f32.p0"
        _call(builder, name, ir.VoidType(), values[1], rows, _INT(4), values[2])

    return types.void(pointer, ROW, MASK), generate


def _matrix_row(context: Any, builder: Any, signature: Any, values: Any, row: Vector) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    start = builder.gep(data, [builder.mul(values[1], values[1].type(row.lanes))])
    return builder.bitcast(start, context.get_value_type(row).as_pointer())


@intrinsic(prefer_literal=True)
def read_row(_: Any, matrix: Any, index: Any, width: Any) -> Any:
    """A whole row of a contiguous array as one vector. `width` must be a constant."""
    row = Vector(types.float32, width.literal_value)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_matrix_row(context, builder, signature, values, row), align=4)

    return row(matrix, types.int64, width), generate


@intrinsic
def write_row(_: Any, matrix: Any, index: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _matrix_row(context, builder, signature, values, row), align=4)

    return types.void(matrix, types.int64, row), generate


@intrinsic
def multiply_add(_: Any, factor: Any, row: Any, addend: Any) -> Any:
    """factor * row + addend, for vectors of any width."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        name, factors = (
            f"llvm.fmuladd.v{row.lanes}f32",
            _broadcast(context, builder, values[0], factor, row),
        )
        return _call(builder, name, factors.type, factors, *values[1:])

    return row(factor, row, row), generate


@intrinsic
def prefetch(_: Any, rows: Any) -> Any:
    """Ask for both cache lines of a Row."""

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> None:
        start = builder.bitcast(values[0], cgutils.voidptr_t)
        for line in (start, builder.gep(start, [_INT(64)])):
            _call(builder, "llvm.prefetch.p0", ir.VoidType(), line, _INT(0), _INT(3), _INT(1))

    return types.void(rows), generate


@intrinsic
def fetch_add(_: Any, address: Any, amount: Any) -> Any:
    """Add to a 64-bit counter that threads share, and return its earlier value."""

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        counter = builder.inttoptr(values[0], values[1].type.as_pointer())
        return builder.atomic_rmw("add", counter, values[1], "acq_rel")

    return types.int64(types.int64, types.int64), generate
