"""Makes lowered firmware small enough for a Meowbit, where every module and every distinct name stays in the heap.

Modules are joined into chunks, and all names that nothing outside the firmware uses become one or two letters.
A chunk's nth module starts at line n * PART_LINES, and the module `parts` lists them, so a crash still names its place.
"""

import ast
from collections.abc import Mapping, Sequence

from meowcade.build.argument_tables import free_tables
from meowcade.build.attributes import class_names, short_names, shorten_attributes
from meowcade.build.chunks import find_chunks
from meowcade.build.lower import unparse_in_place
from meowcade.build.shedding import STAGE_ROOTS, unneeded
from meowcade.errors import MeowcadeError
from meowcade_firmware.engine.crash_report import PART_LINES

# Pupils' games and the PC's tools call these classes by name, and a board or a game is made by `create`.
PUPILS_CLASSES = {"PupilCanvas", "PupilGame", "PupilKit", "Random"}  # their arguments keep their names too
PUBLIC_CLASSES = {"Board", "Canvas", "Kit", "Sound"} | PUPILS_CLASSES
PUBLIC_NAMES = {"create"}
ARGUMENT_NAMES = 12


def link(sources: Mapping[str, str], roots: Sequence[str]) -> dict[str, str]:
    """Takes and gives source by its name on the board."""
    trees = {name: ast.parse(source) for name, source in sources.items()}
    chunks = find_chunks(trees, roots)
    given = {
        node.arg for tree in trees.values() for node in ast.walk(tree) if isinstance(node, ast.keyword) and node.arg
    }
    keywords = given | _pupils_keywords(trees)
    kept = _kept_names(trees) | {name for name in keywords if len(name) < 3}
    attributes = shorten_attributes(trees, kept | _names_for_drivers(trees))
    chunk_of = {module: chunk for chunk, modules in chunks.items() for module in modules}
    spaces = {chunk: _Globals(chunk, kept) for chunk in chunks}
    for root in roots:
        spaces[chunk_of[root]].kept = kept | {name for name in _bound(trees[root].body) if not name.startswith("_")}
    origins = {module: _origins(module, tree, trees) for module, tree in trees.items()}
    for module, tree in trees.items():
        spaces[chunk_of[module]].in_classes |= {origins[module].get(name) for name in _read_in_class_bodies(tree)}
    stages = [unneeded(trees, stage_roots) for stage_roots in STAGE_ROOTS]
    linked = {}
    for chunk, modules in chunks.items():
        body = []
        for index, module in enumerate(modules):
            if sources[module].count("\n") >= PART_LINES:
                raise MeowcadeError(f"{module} has more than {PART_LINES} lines. Split it.")
            renamer = _Renamer(
                module, origins, {name: spaces[chunk_of[name]] for name in trees}, attributes, kept, given
            )
            body += ast.increment_lineno(renamer.visit(trees[module]), index * PART_LINES).body
        linked[chunk] = unparse_in_place(ast.Module(body + free_tables(body, keywords), []))

    def path(module: str, owner: str, name: str) -> str:
        space = spaces[chunk_of[module]]
        return f"{space.name((module, owner))}.{attributes.get(name, name)}" if owner else space.name((module, name))

    lines = [
        [" ".join([chunk, *(path(*place) for place in stage if chunk_of[place[0]] == chunk)]) for chunk in chunks]
        for stage in stages
    ]
    lists = {f"unneeded{stage}": [line for line in lines[stage] if " " in line] for stage in range(len(stages))}
    linked |= {name: f"NAMES = {';'.join(names).encode()!r}\n" for name, names in lists.items()}
    return linked | {"parts": f"PARTS = {chunks!r}\n"}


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

    def __init__(self, chunk: str, kept: set[str]) -> None:
        self.chunk = chunk
        self.kept = kept
        self.imported: set[tuple[str, str]] = set()
        self.in_classes: set[tuple[str, str] | None] = set()  # there, a member's short name could hide theirs
        self._names: dict[tuple[str, str], str] = {}
        self._fresh = short_names(kept)
        for _ in range(ARGUMENT_NAMES):
            next(self._fresh)

    def name(self, origin: tuple[str, str]) -> str:
        if origin not in self._names:
            keeps = origin[1] in self.kept and origin[0] == self.chunk
            self._names[origin] = origin[1] if keeps else next(self._fresh) + "_" * (origin in self.in_classes)
        return self._names[origin]


class _Renamer(ast.NodeTransformer):
    def __init__(
        self,
        module: str,
        origins: Mapping[str, Mapping[str, tuple[str, str]]],
        spaces: Mapping[str, _Globals],
        attributes: Mapping[str, str],
        kept: set[str],
        given: set[str],
    ) -> None:
        self.given = given  # as keywords
        self.origins = origins
        self.spaces = spaces
        self.attributes = attributes
        self.kept = kept
        self.own = origins[module]
        self.space = spaces[module]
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
        node.attr = self.attributes.get(node.attr, node.attr)
        return self.generic_visit(node)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        node.name = node.name and self.rename(node.name)
        return self.generic_visit(node)

    def visit_alias(self, node: ast.alias) -> ast.AST:
        return ast.alias(node.name, self.rename(node.asname or node.name))

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | list[ast.ImportFrom]:
        if node.module not in self.origins:
            return self.generic_visit(node)
        statements = []
        for alias in node.names:
            origin = self.origins[node.module][alias.name]
            source, name = self.spaces[origin[0]], alias.asname or alias.name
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
        members = {name: self.attributes.get(name, name) for name in _bound(node.body)}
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
        fresh = (name for name, _ in zip(short_names(self.kept), range(ARGUMENT_NAMES), strict=False))
        for argument in (item.arg for item in ast.walk(node.args) if isinstance(item, ast.arg)):
            free = for_pupils or argument in self.given or argument == "self"
            self.locals[argument] = argument if free else next(name for name in fresh if name not in outer.values())
        self.generic_visit(node)
        node.args.defaults = defaults
        self.locals = outer
        return node

    visit_Lambda = _visit_function  # noqa: N815
