"""Short names for our classes' attributes. Classes that share no attribute may use the same short names."""

import array
import io
import types
from collections.abc import Container

from meowcade.toolchain.short_names import FOR_ATTRIBUTES, short_names

# Any of these could be meant for one of the interpreter's own objects.
_NATIVE_TYPES = (
    *(str, bytes, bytearray, memoryview, array.array, list, tuple, dict, set, range, slice, int, float),
    *(io.StringIO, io.BytesIO, OSError, StopIteration, property, types.GeneratorType),
)
NATIVE_NAMES = frozenset(name for kind in _NATIVE_TYPES for name in dir(kind))


def shorten_attributes(
    families: list[set[str]], apart: list[set[str]], kept: set[str], taken: Container[str]
) -> dict[str, str]:
    """A family is a class's names with its ancestors'. Those of each family, and of each set in `apart`, stay distinct.

    It gives no new name to those in `kept`, and none of `taken` to any.
    """
    renamed = {name for name in set().union(*families) - kept - NATIVE_NAMES if not name.startswith("__")}
    # A class with __getattr__ answers to others' names too, so its own must be like no other.
    unique = set().union(*(family for family in families if "__getattr__" in family))
    short: dict[str, str] = {}
    for name in sorted(renamed, key=lambda name: (name not in unique, -sum(name in f for f in families), name)):
        rivals = unique.union(*(group for group in families + apart if name in group))
        used = {short[rival] for rival in rivals if rival in short}
        short[name] = next(candidate for candidate in short_names(FOR_ATTRIBUTES, taken) if candidate not in used)
    return short
