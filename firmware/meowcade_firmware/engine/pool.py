"""Fixed pools of integers."""

from array import array


def words(count: int) -> "array[int]":
    """That many zeroed 32-bit integers, made without a temporary of the same size."""
    pool = array("i", range(count))
    for index in range(count):
        pool[index] = 0
    return pool
