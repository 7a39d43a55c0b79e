"""How much of the heap is free, and how often it is collected."""

import gc

PLENTY = 1 << 28  # what CPython, whose heap has no set size, is said to have
NEVER = -1
LOADING_BYTES = 3000  # between collections. Without them, loading leaves the heap in pieces
SNUG_BYTES = 600  # between collections, where one long gap must be left. Each takes some milliseconds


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
