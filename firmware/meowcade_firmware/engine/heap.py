"""How much of the heap is free, and a way to free more."""

import gc
import sys

PLENTY = 1 << 28  # what CPython, whose heap has no set size, is said to have
SMALL_BYTES = 66000


def free_bytes(collect: bool) -> int:
    if not hasattr(gc, "mem_free"):
        return PLENTY
    if collect:
        gc.collect()
    return gc.mem_free()  # type: ignore[no-any-return]


def shed_constructors(*kept: type) -> None:
    """On a small heap, drops the code that made the program's objects. Only the `kept` classes can make more."""
    if free_bytes(False) < SMALL_BYTES:
        for module in sys.modules.values():
            for name in dir(module):
                value = getattr(module, name)
                if name == "create":
                    delattr(module, name)
                elif isinstance(value, type) and value not in kept:
                    try:
                        del value.__init__  # type: ignore[misc]
                    except (AttributeError, TypeError):
                        pass  # it has none of its own, or it is the interpreter's
