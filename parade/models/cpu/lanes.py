"""A vector of `LANES` floats for kernels, with +, - and *, which Numba keeps in registers.

It cannot keep an array there, and a matrix product is fast only if its sums never leave them.
Kernels on disk do not notice a change to this file: touch theirs.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import unpack_tuple
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, overload, register_model

LANES = 64 if "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2] else 16
"""As wide as leaves room in the registers for six sums."""

_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _instruction(result: Any, emit: Callable[..., Any]) -> Any:
    """A function for kernels. `emit` gets its numbers as vectors, and an array and index as one pointer."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given, values = zip(signature.args[0], unpack_tuple(builder, arguments[0]), strict=True), []
        for kind, value in given:
            if isinstance(kind, types.Array):
                data = context.make_array(kind)(context, builder, value).data
                value = builder.bitcast(builder.gep(data, [next(given)[1]]), _VECTOR.as_pointer())
            elif kind != _LANES:
                one = builder.insert_element(
                    _VECTOR(None), context.cast(builder, value, kind, types.float32), ir.IntType(32)(0)
                )
                value = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), LANES)(None))
            values.append(value)
        made = emit(builder, *values)
        return made if result == _LANES else context.get_dummy_value()

    return intrinsic(lambda context, *kinds: (result(types.StarArgTuple(kinds)), generate))


load = _instruction(_LANES, lambda builder, place: builder.load(place, align=4))
"""`load(array, index)`: from that flat index on."""
store = _instruction(types.void, lambda builder, place, x: builder.store(x, place, align=4))
"""`store(array, index, lanes)`."""
spread = _instruction(_LANES, lambda builder, x: x)
"""`spread(number)`: in every lane."""
if_above = _instruction(
    _LANES, lambda builder, a, b, yes, no: builder.select(builder.fcmp_ordered(">", a, b), yes, no)
)
"""`if_above(a, b, yes, no)`: in each lane, `yes` if `a > b`, else `no`."""


def _prefetch(builder: Any, place: Any) -> None:
    byte, number = ir.IntType(8).as_pointer(), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [byte, number, number, number])
    ask, start = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind), builder.bitcast(place, byte)
    for line in range(0, 4 * LANES, 64):
        builder.call(ask, [builder.gep(start, [number(line)]), number(0), number(2), number(1)])


prefetch = _instruction(types.void, _prefetch)
"""`prefetch(array, index)`: start fetching what `load` would. Any index is safe."""


def _arithmetic(operation: Callable[..., Any], name: str) -> None:
    apply = _instruction(_LANES, lambda builder, a, b: getattr(builder, name)(a, b, flags=["contract"]))
    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if _LANES in (a, b) else None)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
