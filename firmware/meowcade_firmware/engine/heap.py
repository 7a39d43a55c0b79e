"""How much of the heap is free."""

import gc

PLENTY = 1 << 28  # what CPython, whose heap has no set size, is said to have


def free_bytes(collect: bool) -> int:
    if not hasattr(gc, "mem_free"):
        return PLENTY
    if collect:
        gc.collect()
    return gc.mem_free()  # type: ignore[no-any-return]
