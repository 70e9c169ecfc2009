"""How the model's loops are compiled.

Kernels index with `np.uint64` where it counts: Numba checks a signed index for being negative.
"""

import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic, register_jitable

Kernel = Callable[..., None]
Function = TypeVar("Function", bound=Callable[..., Any])

# Such code cannot make arrays, so callers pass them in. In return it counts no references, which
# compiles faster, and keeps atomic instructions out of the loops.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
# Numba compiles a kernel again only when its own file changes, so its name also sums up these.
_SHARED = ("features.py", "index.py", "kernels.py", "network.py", "sums.py")
_EDITION = zlib.crc32(b"".join(Path(__file__).with_name(name).read_bytes() for name in _SHARED))


def kernel(function: Kernel, **options: Any) -> Kernel:
    function.__qualname__ += f"_{_EDITION:x}"
    compiled: Kernel = njit(cache=True, nogil=True, **_OPTIONS | options)(function)
    return compiled


allocating_kernel = partial(kernel, _nrt=True)


def kernel_part(function: Function) -> Function:
    """For what only kernels call."""
    return register_jitable(fastmath={"contract", "reassoc"}, **_OPTIONS)(function)


def _prefetch(_: Any, array: Any, position: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        start = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(start, arguments[1:]), ir.IntType(8).as_pointer())
        # To be read, kept in the nearest cache, and as data.
        given = [address, *map(ir.IntType(32), (0, 3, 1))]
        shape = ir.FunctionType(ir.VoidType(), [each.type for each in given])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape), given)

    return types.none(array, types.int64), emit


# `prefetch(array, position)` starts to bring `array.flat[position]` into the processor's cache, and
# any position is safe. Waiting for the lines of its tables would be half of a model's time.
prefetch: Any = intrinsic(_prefetch)
