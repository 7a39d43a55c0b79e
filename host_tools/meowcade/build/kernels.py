"""Refuses viper kernels that would crash a board.

mpy-cross 1.11 reserves too little stack for native code that looks a name up, and the board then hard-faults.
"""

import ast

from meowcade.errors import MeowcadeError

BUILT_IN = {"int", "uint", "bool", "ptr8", "ptr16", "ptr32", "range"}


def is_kernel(function: ast.FunctionDef) -> bool:
    return "micropython.viper" in map(ast.unparse, function.decorator_list)


def check_kernel(kernel: ast.FunctionDef, module: str) -> None:
    """Takes a kernel whose constants are already inlined."""
    names = [node for statement in kernel.body for node in ast.walk(statement) if isinstance(node, ast.Name)]
    own = {argument.arg for argument in kernel.args.args}
    own |= {name.id for name in names if isinstance(getattr(name, "ctx", None), ast.Store)}
    for name in names:
        if name.id not in own | BUILT_IN:
            raise MeowcadeError(
                f"{module}: the kernel {kernel.name} reads {name.id!r}, which would crash the board. "
                "Pass it as an argument."
            )
