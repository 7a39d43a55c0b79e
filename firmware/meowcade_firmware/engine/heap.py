"""How much of the heap is free, and a way to free more."""

import gc
import sys

PLENTY = 1 << 28  # what CPython, whose heap has no set size, is said to have

UNNEEDED_FILE = "unneeded.txt"  # each line is a stage, a chunk, and names in it
BEFORE_SESSION = 0
BEFORE_EXTRAS = 1
BEFORE_RUN = 2


def free_bytes(collect: bool) -> int:
    if not hasattr(gc, "mem_free"):
        return PLENTY
    if collect:
        gc.collect()
    return gc.mem_free()  # type: ignore[no-any-return]


def collect_every(size: int) -> None:
    """Loading makes much garbage. Left until the heap is full, it would have what stays scattered all over it."""
    if hasattr(gc, "threshold"):
        gc.threshold(size)


def shed(stage: int) -> None:
    """Drops the code that a study will not need from here on, such as constructors. Only a linked build lists any."""
    try:
        listing = open(__file__[: __file__.rfind("/") + 1] + UNNEEDED_FILE)
    except OSError:
        return
    with listing:
        for line in listing:
            words = line.split()
            module = sys.modules.get(words[1])
            for path in words[2:] if module and int(words[0]) == stage else ():
                owner, _, name = path.rpartition(".")
                delattr(getattr(module, owner) if owner else module, name)
