"""How much of the heap is free, and a way to free more."""

import gc
import sys

PLENTY = 1 << 28  # what CPython, whose heap has no set size, is said to have

BEFORE_SESSION = 0
BEFORE_RUN = 1


def free_bytes(collect: bool) -> int:
    if not hasattr(gc, "mem_free"):
        return PLENTY
    if collect:
        gc.collect()
    return gc.mem_free()  # type: ignore[no-any-return]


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
