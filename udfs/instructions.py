"""Two instructions of the processor that numba has no function for. For compiled code only."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic


def _count_ones(_: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), emit


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]`. Large tables are read at random, and mostly wait for memory."""
    indices = [cgutils.intp_t(0)] * (array.ndim - 1)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        items = context.make_array(array)(context, builder, arguments[0])
        at = [arguments[1], *indices]
        address = cgutils.get_item_pointer(context, builder, array, items, at)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_read, to_keep, as_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [builder.bitcast(address, kind.args[0]), to_read, to_keep, as_data])

    return types.void(array, types.intp), emit


count_ones, prefetch = intrinsic(_count_ones), intrinsic(_prefetch)
