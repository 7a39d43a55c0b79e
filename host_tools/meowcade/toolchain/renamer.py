"""Rewrites a module with its linked names."""

import ast
from collections.abc import Iterable

from meowcade.toolchain.names import Names
from meowcade.toolchain.public import bound_names
from meowcade.toolchain.short_names import FOR_ARGUMENTS


class Renamer(ast.NodeTransformer):
    def __init__(self, module: str, names: Names) -> None:
        self.names = names
        self.own = names.origins[module]
        self.space = names.spaces[module]
        self.locals: dict[str, str] = {}  # of the functions that enclose the node
        self.members: dict[str, str] = {}  # so far, of the class whose body it is in

    def rename(self, name: str) -> str:
        if name in self.members or name in self.locals:
            return self.members.get(name) or self.locals[name]
        return self.space.name(self.own[name]) if name in self.own else name

    def visit_Name(self, node: ast.Name) -> ast.AST:
        node.id = self.rename(node.id)
        return node

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> ast.AST:
        node.names = [self.rename(name) for name in node.names]
        return node

    visit_Nonlocal = visit_Global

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
            if name not in self.locals and name not in self.members:
                if source is self.space or origin in self.space.imported:
                    continue
                self.space.imported.add(origin)
            statement = ast.ImportFrom(source.chunk, [ast.alias(source.name(origin), self.rename(name))], 0)
            statements.append(ast.copy_location(statement, node))
        return statements

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.name = self.rename(node.name)
        node.bases, node.decorator_list = self._visit_all(node.bases), self._visit_all(node.decorator_list)
        outer, self.members = self.members, {}
        for statement in node.body:
            # In `size = size`, the value is still the global.
            value = self.visit(statement.value) if isinstance(statement, ast.Assign) else None
            self.members |= {name: self.names.attributes.get(name, name) for name in bound_names([statement])}
            if isinstance(statement, ast.Assign) and value:
                statement.targets, statement.value = self._visit_all(statement.targets), value
            else:
                self.visit(statement)
        self.members = outer
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.name = self.rename(node.name)
        node.decorator_list = self._visit_all(node.decorator_list)
        return self.visit_Lambda(node)

    def visit_Lambda(self, node: ast.FunctionDef | ast.Lambda) -> ast.AST:
        signature = node.args
        signature.defaults = self._visit_all(signature.defaults)
        signature.kw_defaults = [default and self.visit(default) for default in signature.kw_defaults]
        outer, members, self.members = self.locals, self.members, {}
        body = node.body if isinstance(node.body, list) else [ast.Expr(node.body)]
        declared = _declarations(body)
        # Only arguments' names reach the board. Other locals just have to stay out of the way.
        self.locals = outer | {name: self._local(name) for name in bound_names(body) if name not in declared}
        self.locals = {name: new for name, new in self.locals.items() if declared.get(name) is not ast.Global}
        unused = (name for name in FOR_ARGUMENTS if name not in self.names.taken and name not in outer.values())
        listed = (*signature.posonlyargs, *signature.args, signature.vararg, *signature.kwonlyargs, signature.kwarg)
        for argument in filter(None, listed):
            name = argument.arg
            keeps = node in self.names.public_functions or name in self.names.keywords or name == "self"
            argument.arg = self.locals[name] = name if keeps else next(unused, self._local(name))
        if isinstance(node, ast.Lambda):
            node.body = self.visit(node.body)
        else:
            node.body = self.visit(ast.Module(node.body, [])).body
        self.locals, self.members = outer, members
        return node

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> ast.AST:
        """It is a function of its own, apart from what it first goes through."""
        first = node.generators[0]
        source, first.iter = self.visit(first.iter), ast.Constant(None)
        outer, members, self.members = self.locals, self.members, {}
        self.locals = outer | {name: self._local(name) for name in bound_names([g.target for g in node.generators])}
        self.generic_visit(node)
        first.iter, self.locals, self.members = source, outer, members
        return node

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def _local(self, name: str) -> str:
        return f"{name}_{len(self.locals)}"

    def _visit_all(self, nodes: list[ast.expr]) -> list[ast.expr]:
        return [self.visit(node) for node in nodes]


def _declarations(nodes: Iterable[ast.AST]) -> dict[str, type]:
    """The names that a function's own `global` and `nonlocal` statements list."""
    found: dict[str, type] = {}
    for node in nodes:
        if isinstance(node, ast.Global | ast.Nonlocal):
            found |= dict.fromkeys(node.names, type(node))
        elif not isinstance(node, ast.FunctionDef | ast.ClassDef):
            found |= _declarations(ast.iter_child_nodes(node))
    return found
