"""Linked firmware on CPython."""

import re

from meowcade.toolchain.linker import BUILT_IN_WITH_U
from meowcade.toolchain.short_names import FOR_ARGUMENTS


def for_cpython(sources):
    """Each chunk ends by freeing its tables of argument names through `mem32`. Here those writes go to a dictionary."""
    memory = FOR_ARGUMENTS[0]
    with_u = re.compile(rf"\b(from|import) u({'|'.join(BUILT_IN_WITH_U - {'time'})})\b")
    return {
        name: with_u.sub(r"\1 \2", text).replace(f"from machine import mem32 as {memory}\n", f"{memory} = {{}}\n")
        for name, text in sources.items()
    }
