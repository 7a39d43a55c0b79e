"""Makes lowered firmware small enough for a Meowbit, where every module and every distinct name stays in the heap.

Modules are joined into chunks, and all names that nothing outside the firmware uses become one or two letters.
Line numbers go too. A list of each chunk's functions, which only a crash report reads, gives back their real names.
"""

import ast
import itertools
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from meowcade.build.argument_tables import free_tables
from meowcade.build.attributes import class_names, short_names, shorten_attributes
from meowcade.build.chunks import find_chunks
from meowcade.build.shedding import Place, unneeded_by_stage
from meowcade_firmware.engine.crash_report import NAMES_FILE
from meowcade_firmware.engine.heap import UNNEEDED_FILE

# Pupils' games and the PC's tools call these classes by name, and a board or a game is made by `create`.
PUPILS_CLASSES = {"PupilCanvas", "PupilGame", "PupilKit", "Random"}  # their arguments keep their names too
PUBLIC_CLASSES = {"Board", "Canvas", "Kit", "Sound"} | PUPILS_CLASSES
PUBLIC_NAMES = {"create"}
ARGUMENT_NAMES = 12
MOST_GLOBALS = 400


def link(sources: Mapping[str, str], roots: Sequence[str]) -> dict[str, str]:
    """Takes and gives source by its name on the board. It also gives NAMES_FILE and UNNEEDED_FILE."""
    trees = {name: ast.parse(source) for name, source in sources.items()}
    chunks = find_chunks(trees, roots)
    functions = {chunk: [place for module in chunks[chunk] for place in _functions(module, trees)] for chunk in chunks}
    stages = unneeded_by_stage(trees)
    names = _Names(
        trees, chunks, roots, [{name for _, owner, name in places if owner} for places in functions.values()]
    )
    linked = {}
    for chunk, modules in chunks.items():
        body = [statement for module in modules for statement in _Renamer(module, names).visit(trees[module]).body]
        linked[chunk] = ast.unparse(ast.Module(body + free_tables(body, names.keywords), []))
    unneeded = []
    for (number, stage), chunk in itertools.product(enumerate(stages), chunks):
        paths = " ".join(names.path(*place) for place in stage if place[0] in chunks[chunk])
        unneeded += [f"{number} {chunk} {line}\n" for line in textwrap.wrap(paths, 48, break_long_words=False)]
    lines = []
    for chunk, places in functions.items():
        for module, own in itertools.groupby(places, lambda place: place[0]):
            pairs = {f"{names.path(*place).rpartition('.')[2]}={place[2]}" for place in own if place[2] != "__init__"}
            lines.append(" ".join([chunk, module, *sorted(pairs)]) + "\n")
    return linked | {NAMES_FILE: "".join(lines), UNNEEDED_FILE: "".join(unneeded)}


class _Names:
    """What everything is called once linked."""

    def __init__(
        self,
        trees: Mapping[str, ast.Module],
        chunks: Mapping[str, list[str]],
        roots: Sequence[str],
        methods: list[set[str]],
    ) -> None:
        nodes = (node for tree in trees.values() for node in ast.walk(tree))
        self.given = {node.arg for node in nodes if isinstance(node, ast.keyword) and node.arg}  # as keywords
        self.keywords = self.given | _pupils_keywords(trees)
        self.kept = _kept_names(trees) | {name for name in self.keywords if len(name) < 3}
        self.attributes = shorten_attributes(trees, self.kept | _names_for_drivers(trees), methods)
        self.origins = {module: _origins(module, tree, trees) for module, tree in trees.items()}
        self.spaces: dict[str, _Globals] = {}
        for (chunk, modules), own in zip(chunks.items(), methods, strict=True):
            entries = {name for name in _bound(trees[chunk].body) if chunk in roots and not name.startswith("_")}
            space = _Globals(chunk, self.kept | entries, {self.attributes.get(name, name) for name in own})
            for module in modules:
                self.spaces[module] = space
                space.functions |= {(module, name) for _, owner, name in _functions(module, trees) if not owner}
                space.in_classes |= {self.origins[module].get(name) for name in _read_in_class_bodies(trees[module])}

    def path(self, module: str, owner: str, name: str) -> str:
        space = self.spaces[module]
        return (
            f"{space.name((module, owner))}.{self.attributes.get(name, name)}" if owner else space.name((module, name))
        )


def _functions(module: str, trees: Mapping[str, ast.Module]) -> Iterator[Place]:
    for node in trees[module].body:
        if isinstance(node, ast.FunctionDef):
            yield module, "", node.name
        elif isinstance(node, ast.ClassDef):
            yield from ((module, node.name, item.name) for item in node.body if isinstance(item, ast.FunctionDef))


def _pupils_keywords(trees: Mapping[str, ast.Module]) -> set[str]:
    classes = [node for tree in trees.values() for node in tree.body if getattr(node, "name", "") in PUPILS_CLASSES]
    return {node.arg for owner in classes for node in ast.walk(owner) if isinstance(node, ast.arg)} - {"self"}


def _kept_names(trees: Mapping[str, ast.Module]) -> set[str]:
    kept = set(PUBLIC_NAMES)
    for node in (node for tree in trees.values() for node in ast.walk(tree)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            kept.add(node.value)  # it may be given to getattr
        elif isinstance(node, ast.ClassDef) and node.name in PUBLIC_CLASSES:
            kept |= {name for name in class_names(node) if not name.startswith("_")}
    return kept


def _names_for_drivers(trees: Mapping[str, ast.Module]) -> set[str]:
    """Attributes that may be the interpreter's: any used by a module that imports one of its modules."""
    names = set()
    for tree in trees.values():
        nodes = list(ast.walk(tree))
        foreign = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
        foreign |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)} - trees.keys()
        if foreign - {"array"}:
            names |= {n.attr for n in nodes if isinstance(n, ast.Attribute) and ast.unparse(n.value) != "self"}
    return names


def _bound(statements: Sequence[ast.AST], nested: bool = False) -> list[str]:
    """The names that these statements bind, in order; with `nested`, inside their functions too."""
    names = []
    for node in statements:
        if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ExceptHandler) and node.name:
            names.append(node.name)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        if nested or not isinstance(node, ast.FunctionDef | ast.ClassDef):
            names += _bound(list(ast.iter_child_nodes(node)), nested)
    return names


def _read_in_class_bodies(tree: ast.Module) -> set[str]:
    members = [member for node in ast.walk(tree) if isinstance(node, ast.ClassDef) for member in node.body]
    parts = [member.args if isinstance(member, ast.FunctionDef) else member for member in members]
    return {node.id for part in parts for node in ast.walk(part) if isinstance(node, ast.Name)}


def _origins(module: str, tree: ast.Module, trees: Mapping[str, ast.Module]) -> dict[str, tuple[str, str]]:
    """For each of a module's globals, the module that defines it and its name there."""
    origins = {name: (module, name) for name in _bound(tree.body)}
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and node.module in trees:
            theirs = _origins(node.module, trees[node.module], trees)
            origins |= {alias.asname or alias.name: theirs[alias.name] for alias in node.names}
    return origins


class _Globals:
    """The short names of one chunk's globals."""

    def __init__(self, chunk: str, kept: set[str], methods: set[str]) -> None:
        self.chunk = chunk
        self.imported: set[tuple[str, str]] = set()
        self.functions: set[tuple[str, str]] = set()  # in a traceback, these must not look like methods
        self.in_classes: set[tuple[str, str] | None] = set()  # there, a member's short name could hide theirs
        self._kept = kept
        self._methods = methods
        self._names: dict[tuple[str, str], str] = {}
        self._free = list(itertools.islice(short_names(kept), ARGUMENT_NAMES, MOST_GLOBALS))

    def name(self, origin: tuple[str, str]) -> str:
        if origin[1] in self._kept and origin[0] == self.chunk:
            return origin[1]
        if origin not in self._names:
            name = next(name for name in self._free if not (origin in self.functions and name in self._methods))
            self._free.remove(name)
            self._names[origin] = name + "_" * (origin in self.in_classes)
        return self._names[origin]


class _Renamer(ast.NodeTransformer):
    def __init__(self, module: str, names: _Names) -> None:
        self.names = names
        self.own = names.origins[module]
        self.space = names.spaces[module]
        self.locals: dict[str, str] = {}  # of the functions, or the class body, that enclose the node

    def rename(self, name: str) -> str:
        if name in self.locals:
            return self.locals[name]
        return self.space.name(self.own[name]) if name in self.own else name

    def visit_Name(self, node: ast.Name) -> ast.AST:
        node.id = self.rename(node.id)
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.arg = self.rename(node.arg)
        return node

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> ast.AST:
        node.names = [self.rename(name) for name in node.names]
        return node

    visit_Nonlocal = visit_Global  # noqa: N815

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        node.attr = self.names.attributes.get(node.attr, node.attr)
        return self.generic_visit(node)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        node.name = node.name and self.rename(node.name)
        return self.generic_visit(node)

    def visit_alias(self, node: ast.alias) -> ast.AST:
        return ast.alias(node.name, self.rename(node.asname or node.name))

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | list[ast.ImportFrom]:
        if node.module not in self.names.origins:
            return self.generic_visit(node)
        statements = []
        for alias in node.names:
            origin = self.names.origins[node.module][alias.name]
            source, name = self.names.spaces[origin[0]], alias.asname or alias.name
            if name not in self.locals:
                if source is self.space or origin in self.space.imported:
                    continue
                self.space.imported.add(origin)
            statement = ast.ImportFrom(source.chunk, [ast.alias(source.name(origin), self.rename(name))], 0)
            statements.append(ast.copy_location(statement, node))
        return statements

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        for_pupils = node.name in PUPILS_CLASSES
        node.name = self.rename(node.name)
        node.bases = [self.visit(base) for base in node.bases]
        outer = self.locals
        members = {name: self.names.attributes.get(name, name) for name in _bound(node.body)}
        for statement in node.body:
            if isinstance(statement, ast.FunctionDef):
                statement.name = members[statement.name]
                self._visit_function(statement, for_pupils)
            elif isinstance(statement, ast.Assign):
                self.locals = members
                self.visit(statement)
                self.locals = outer
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.name = self.rename(node.name)
        return self._visit_function(node)

    def _visit_function(self, node: ast.FunctionDef | ast.Lambda, for_pupils: bool = False) -> ast.AST:
        outer = self.locals
        node.args.defaults = [self.visit(default) for default in node.args.defaults]
        defaults, node.args.defaults = node.args.defaults, []
        body = node.body if isinstance(node.body, list) else [node.body]
        nodes = [item for statement in body for item in ast.walk(statement)]
        shared = {name for item in nodes if isinstance(item, ast.Global | ast.Nonlocal) for name in item.names}
        # Only arguments' names reach the board. Other locals just have to stay out of the way.
        self.locals = outer | {name: f"{name}_{len(outer)}" for name in _bound(body) if name not in shared}
        fresh = (name for name, _ in zip(short_names(self.names.kept), range(ARGUMENT_NAMES), strict=False))
        for argument in (item.arg for item in ast.walk(node.args) if isinstance(item, ast.arg)):
            free = for_pupils or argument in self.names.given or argument == "self"
            self.locals[argument] = argument if free else next(name for name in fresh if name not in outer.values())
        self.generic_visit(node)
        node.args.defaults = defaults
        self.locals = outer
        return node

    visit_Lambda = _visit_function  # noqa: N815
