"""What each name in the firmware becomes when it is linked."""

import ast
import builtins
from collections.abc import Iterator, Mapping, Sequence

from meowcade.toolchain.attributes import shorten_attributes
from meowcade.toolchain.public import (
    Interface,
    bound_names,
    class_names,
    is_private,
    named_in_strings,
    visible_methods,
)
from meowcade.toolchain.short_names import FOR_GLOBALS, WORDS, short_names

MAKER = "create"  # a board or a game is made by a function of this name

Origin = tuple[str, str]  # the module that defines a global, and its name there


class Names:
    """What everything is called once linked."""

    def __init__(
        self,
        trees: Mapping[str, ast.Module],
        interfaces: Mapping[str, Interface],
        chunks: Mapping[str, list[str]],
        roots: Sequence[str],
    ) -> None:
        nodes = [node for tree in trees.values() for node in ast.walk(tree)]
        self.origins = {module: _origins(module, trees) for module in trees}
        self.keywords = {node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg}
        self.taken = {word for node in nodes for word in spellings(node)}
        variables = {word for node in nodes if not isinstance(node, ast.Attribute) for word in spellings(node)}
        self._defined = {(m, node.name): node for m, tree in trees.items() for node in _definitions(tree.body)}
        self._modules = {node: m for m, tree in trees.items() for node in _definitions(list(ast.walk(tree)))}
        public = self._public(trees, interfaces)
        exported = {self.origins[module][name] for module in trees for name in interfaces[module].exports}
        entries = {origin for origin in self._defined if origin[0] in roots and not is_private(origin[1])}
        public |= {origin for origin in entries if origin[1] == MAKER}
        lineages = [self._lineage(node) for node in map(self._defined.get, public) if isinstance(node, ast.ClassDef)]
        # These may be called with keywords that we cannot see.
        self.public_functions = {node for node in map(self._defined.get, public) if isinstance(node, ast.FunctionDef)}
        for lineage in lineages:  # others can make an instance only of a class that they can import
            made = (self._modules[lineage[0]], lineage[0].name) in exported
            self.public_functions |= {
                method for method in visible_methods(lineage) if made or method.name != "__init__"
            }

        classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
        families = [set().union(*map(class_names, self._lineage(node))) for node in classes]
        kept = {MAKER} | named_in_strings(trees, set().union(*families))
        kept |= {name for interface in interfaces.values() for name in (*interface.attributes, *interface.exports)}
        kept |= {name for line in lineages for owner in line for name in class_names(owner) if not is_private(name)}
        methods = [
            {name for m in modules for owner, name in functions_of(trees[m]) if owner} for modules in chunks.values()
        ]
        self.attributes = shorten_attributes(families, methods, kept, self.taken)

        self.spaces: dict[str, _Globals] = {}
        for (chunk, modules), own in zip(chunks.items(), methods, strict=True):
            space = _Globals(chunk, variables)
            for name, origin in self.origins[chunk].items():
                if name in interfaces[chunk].exports or (
                    origin[0] == chunk and (name == MAKER or origin in public | entries)
                ):
                    space.keep(origin, name)
            for module in modules:
                self.spaces[module] = space
                self._set_apart(space, module, trees[module], own)
                for origin in sorted(origin for origin in public if origin[0] == module):
                    space.keep(origin, origin[1])  # messages show these

    def _public(self, trees: Mapping[str, ast.Module], interfaces: Mapping[str, Interface]) -> set[Origin]:
        public = {self.origins[m][name] for m in trees for name in interfaces[m].public if name in self.origins[m]}
        return public | {origin for origin, node in self._defined.items() if self._is_exception(node)}

    def _is_exception(self, node: ast.AST) -> bool:
        bases = (
            [base for owner in self._lineage(node) for base in owner.bases] if isinstance(node, ast.ClassDef) else []
        )
        kinds = [getattr(builtins, ast.unparse(base), None) for base in bases]
        return any(isinstance(kind, type) and issubclass(kind, BaseException) for kind in kinds)

    def _lineage(self, node: ast.ClassDef) -> list[ast.ClassDef]:
        """The class and its ancestors."""
        origins = self.origins[self._modules[node]]
        parents = [self._defined.get(origins.get(ast.unparse(base), ("", ""))) for base in node.bases]
        return [node, *(a for p in parents if isinstance(p, ast.ClassDef) and p is not node for a in self._lineage(p))]

    def _set_apart(self, space: "_Globals", module: str, tree: ast.Module, methods: set[str]) -> None:
        """A traceback must tell a function from a method, and in a class's body a member must hide no global."""
        for name in (name for owner, name in functions_of(tree) if not owner):
            space.avoid((module, name), {self.attributes.get(method, method) for method in methods})
        for owner in (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)):
            space.avoid((module, owner.name), set(WORDS))  # in an error's message, `NoneType` would mislead
            parts = [
                p for m in owner.body for p in ([m.args, *m.decorator_list] if isinstance(m, ast.FunctionDef) else [m])
            ]
            read = {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}
            for name in read & self.origins[module].keys():
                space.avoid(self.origins[module][name], {self.attributes.get(m, m) for m in bound_names(owner.body)})

    def function(self, module: str, owner: str, name: str) -> str:
        return self.attributes.get(name, name) if owner else self.spaces[module].name((module, name))


def spellings(node: ast.AST) -> list[str]:
    """The names in this node itself, and its text if it is a string."""
    words = [getattr(node, field, None) for field in ("id", "attr", "arg", "name", "asname", "value")]
    return [word for word in words if isinstance(word, str)]


def _definitions(nodes: Sequence[ast.AST]) -> list[ast.FunctionDef | ast.ClassDef]:
    return [node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]


def functions_of(tree: ast.Module) -> Iterator[tuple[str, str]]:
    """The class, or "", and the name of each."""
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            yield "", node.name
        elif isinstance(node, ast.ClassDef):
            yield from ((node.name, item.name) for item in node.body if isinstance(item, ast.FunctionDef))


def _origins(module: str, trees: Mapping[str, ast.Module]) -> dict[str, Origin]:
    tree = trees[module]
    shared = [name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names]
    origins = {name: (module, name) for name in bound_names(tree.body) + shared}
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and node.module and node.module in trees:
            theirs = _origins(node.module, trees)
            origins |= {alias.asname or alias.name: theirs[alias.name] for alias in node.names}
    return origins


class _Globals:
    """The names of one chunk's globals."""

    def __init__(self, chunk: str, taken: set[str]) -> None:
        self.chunk = chunk
        self.imported: set[Origin] = set()
        self._taken = taken
        self._names: dict[Origin, str] = {}
        self._avoided: dict[Origin, set[str]] = {}

    def keep(self, origin: Origin, name: str) -> None:
        """Unless that would hide a built-in name, or another global, from the chunk's other modules."""
        if name not in self._names.values() and not hasattr(builtins, name):
            self._names.setdefault(origin, name)

    def avoid(self, origin: Origin, names: set[str]) -> None:
        self._avoided.setdefault(origin, set()).update(names)

    def name(self, origin: Origin) -> str:
        if origin not in self._names:
            used = {*self._names.values(), *self._avoided.get(origin, ())}
            self._names[origin] = next(name for name in short_names(FOR_GLOBALS, self._taken) if name not in used)
        return self._names[origin]
