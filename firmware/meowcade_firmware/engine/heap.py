"""How much of the heap is free, and a way to free more."""

import gc
import sys
from collections.abc import Callable

PLENTY = 1 << 28  # what CPython, whose heap has no set size, is said to have
CROWDED_BYTES = 30000
TRACEBACK_BYTES = 160

BEFORE_SESSION = 0
BEFORE_EXTRAS = 1
BEFORE_RUN = 2


def free_bytes(collect: bool) -> int:
    if not hasattr(gc, "mem_free"):
        return PLENTY
    if collect:
        gc.collect()
    return gc.mem_free()  # type: ignore[no-any-return]


def run_locked(program: Callable[[], None]) -> None:
    """Locks a crowded heap, where finding room for a large function's frame takes up to a millisecond a call."""
    if free_bytes(True) > CROWDED_BYTES:
        program()
        return
    import micropython

    micropython.alloc_emergency_exception_buf(TRACEBACK_BYTES)
    micropython.heap_lock()
    try:
        program()
    finally:
        micropython.heap_unlock()


def shed(stage: int) -> None:
    """Drops the code that a study will not need from here on, such as constructors. Only a linked build lists any."""
    try:
        names = __import__("unneeded%d" % stage).NAMES
    except ImportError:
        return
    del sys.modules["unneeded%d" % stage]
    for line in names.split(b";"):
        chunk, paths = line.decode().split(" ", 1)
        for path in paths.split() if chunk in sys.modules else ():
            parts = path.split(".")
            try:
                delattr(getattr(sys.modules[chunk], parts[0]) if parts[1:] else sys.modules[chunk], parts[-1])
            except (AttributeError, KeyError):
                pass  # an earlier stage has dropped it
