"""Frees the tables of argument names that MicroPython 1.11 keeps, at 16 or 32 bytes a function.

A function's table (`const_table` in py/objfun.h) holds its arguments' names, then its constant objects and inner
functions. The names are read only to match keyword arguments (py/bc.c). So if it holds nothing else, and no call gives
one of those names as a keyword, the function can do without it.
"""

import ast

from meowcade.toolchain.public import bound_names
from meowcade.toolchain.short_names import FOR_ARGUMENTS

TABLE_OFFSET = 12
SMALL_INTEGER = 1 << 30
LONGEST_INTERNED = 10  # a longer string is a constant object (MICROPY_ALLOC_PARSE_INTERN_STRING_LEN)


def free_tables(body: list[ast.stmt], keywords: set[str], public: set[ast.FunctionDef]) -> list[ast.stmt]:
    """Statements to end a module with. Public functions keep their tables, as do any with an argument in `keywords`."""
    functions = [(node.name, node) for node in _plain_definitions(body) if isinstance(node, ast.FunctionDef)]
    for owner in (node for node in _plain_definitions(body) if isinstance(node, ast.ClassDef)):
        methods = [node for node in _plain_definitions(owner.body) if isinstance(node, ast.FunctionDef)]
        functions += [(f"{owner.name}.{node.name}", node) for node in methods]
    stores = [node for statement in body for node in ast.walk(statement) if isinstance(node, ast.Attribute)]
    replaced = {ast.unparse(node) for node in stores if not isinstance(node.ctx, ast.Load)}
    names = [name for name, f in functions if f not in public and name not in replaced and _needs_no_table(f, keywords)]
    memory, function = FOR_ARGUMENTS[:2]  # which no global has
    loop = f"for {function} in {', '.join(names)},:\n    {memory}[id({function}) + {TABLE_OFFSET}] = 0"
    code = f"from machine import mem32 as {memory}\n{loop}\ndel {memory}, {function}"
    return ast.parse(code).body if names else []


def _plain_definitions(body: list[ast.stmt]) -> list[ast.FunctionDef | ast.ClassDef]:
    """Those whose name is sure to hold just what they define. Writing into any other object would ruin it."""
    bound = bound_names(body)
    bound += [name for part in body for node in ast.walk(part) if isinstance(node, ast.Global) for name in node.names]
    definitions = [node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    return [node for node in definitions if not node.decorator_list and bound.count(node.name) == 1]


def _needs_no_table(function: ast.FunctionDef, keywords: set[str]) -> bool:
    if function.args.kwonlyargs or function.args.kwarg:
        return False
    for node in (node for part in (function.args, *function.body) for node in ast.walk(part)):
        if isinstance(
            node, ast.FunctionDef | ast.Lambda | ast.comprehension | ast.ClassDef | ast.Yield | ast.YieldFrom
        ):
            return False
        if isinstance(node, ast.Name) and node.id in (
            "super",
            "__class__",
        ):  # which makes it a closure, of another layout
            return False
        if isinstance(node, ast.arg) and node.arg in keywords:
            return False
        if isinstance(node, ast.Constant | ast.BinOp) and _is_object(node):
            return False
    return True


def _is_object(node: ast.expr) -> bool:
    if any(isinstance(part, ast.Name) for part in ast.walk(node)):
        return False
    value = eval(ast.unparse(node))  # the compiler folds it too
    if isinstance(value, str):
        return len(value.encode()) > LONGEST_INTERNED
    return not (value is None or (isinstance(value, int) and abs(value) < SMALL_INTEGER))
