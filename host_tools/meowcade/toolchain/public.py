"""Which names must keep their spelling, because code that the linker cannot see uses them."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

LOOK_UPS = {"getattr", "hasattr", "setattr", "delattr"}
# Importing these gives a module no object of the interpreter's, apart from the built-in types.
_HARMLESS = {"typing", "collections.abc", "array", "__future__"}
# What these hand back is of a built-in type, so only the names that are asked of the module itself are theirs.
_PLAIN = {"errno", "gc", "math", "micropython", "struct", "sys"}


@dataclass(frozen=True)
class Interface:
    """What a module's source says about its names, which lowering would lose."""

    exports: tuple[str, ...]  # its `__all__`
    public: frozenset[str]  # the classes and functions that are marked `@public` or exported
    attributes: frozenset[str]  # those that may belong to an object that no class of ours describes


def exports_of(tree: ast.Module) -> tuple[str, ...]:
    lists = [node.value for node in tree.body if isinstance(node, ast.Assign) and _target(node) == "__all__"]
    return tuple(ast.literal_eval(lists[0])) if lists else ()


def _target(node: ast.Assign) -> str:
    return ast.unparse(node.targets[0])


def interface_of(tree: ast.Module, packages: tuple[str, ...]) -> Interface:
    """Takes the source as it was written."""
    exports = exports_of(tree)
    definitions = [node for node in tree.body if isinstance(node, ast.ClassDef | ast.FunctionDef)]
    public = {*exports, *(node.name for node in definitions if _is_marked(node))}
    nodes = list(ast.walk(tree))
    attributes = set()
    for owner in (node for node in nodes if isinstance(node, ast.ClassDef)):
        declared = {ast.unparse(item.target) for item in owner.body if isinstance(item, ast.AnnAssign)}
        attributes |= {item.name for item in owner.body if isinstance(item, ast.FunctionDef) and _is_marked(item)}
        if not is_protocol(owner):
            attributes |= declared - class_names(owner)  # set from outside
        elif owner.name in public:
            attributes |= declared | class_names(owner)
    imported = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    foreign = any(name.split(".")[0] not in packages for name in imported - _HARMLESS - _PLAIN)
    for node in (node for node in nodes if isinstance(node, ast.Attribute)):
        holder = ast.unparse(node.value)
        if re.split(r"\W", holder)[0] in _PLAIN or (foreign and holder != "self"):
            attributes.add(node.attr)
    return Interface(exports, frozenset(public), frozenset(attributes))


def _is_marked(node: ast.ClassDef | ast.FunctionDef) -> bool:
    return "public" in map(ast.unparse, node.decorator_list)


def is_protocol(node: ast.ClassDef) -> bool:
    return any(ast.unparse(base).partition("[")[0] == "Protocol" for base in node.bases)


def class_names(node: ast.ClassDef) -> set[str]:
    """What the class defines, in its body or on `self`."""
    valued = [item for item in node.body if not (isinstance(item, ast.AnnAssign) and item.value is None)]
    stores = [item for item in ast.walk(node) if isinstance(item, ast.Attribute) and isinstance(item.ctx, ast.Store)]
    return {*bound_names(valued), *(store.attr for store in stores if ast.unparse(store.value) == "self")}


def bound_names(statements: Sequence[ast.AST]) -> list[str]:
    """The names that these statements bind in their own scope, once for each binding."""
    names = []
    for node in statements:
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ExceptHandler) and node.name:
            names.append(node.name)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name)
        elif isinstance(node, ast.Name) and isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            names.append(node.id)
        if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.comprehension):
            names += bound_names(list(ast.iter_child_nodes(node)))
    return names


def is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def visible_methods(lineage: list[ast.ClassDef]) -> Iterator[ast.FunctionDef]:
    """Those that can be called on the first class, which the others are the ancestors of."""
    hidden: set[str] = set()
    for owner in lineage:
        methods = [node for node in owner.body if isinstance(node, ast.FunctionDef)]
        yield from (method for method in methods if method.name not in hidden and not is_private(method.name))
        hidden |= {method.name for method in methods}


def named_in_strings(trees: Mapping[str, ast.Module], attributes: set[str]) -> set[str]:
    """What may be given to `getattr`: any string and, in a module that works a name out, whatever its words are in."""
    names: set[str] = set()
    for tree in trees.values():
        nodes = list(ast.walk(tree))
        strings = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
        names |= strings
        asked = [node.args[1] for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) in LOOK_UPS]
        # What `dir` gives is already the linked name.
        listed = {ast.unparse(node.target) for node in nodes if isinstance(node, ast.For) and _is_listing(node.iter)}
        if not all(isinstance(name, ast.Constant) or ast.unparse(name) in listed for name in asked):
            words = {word for text in strings for word in re.findall(r"(?<![%\w])\w+|(?<=%\w)\w+", text)}
            words -= {"_"}  # with which every private name starts
            names |= {name for name in attributes if any(name.startswith(w) or name.endswith(w) for w in words)}
    return names


def _is_listing(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "dir"
