"""Which variable each name in a game means, and what each node is part of."""

import ast
import operator
from collections import defaultdict

Variable = tuple[ast.AST, str]  # the scope that holds it, and its name

FUNCTIONS = (ast.FunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}


class Scopes:
    def __init__(self, tree: ast.Module) -> None:
        self.tree = tree
        self.nodes = [node for node in ast.walk(tree) if node._fields or isinstance(node, ast.stmt)]  # not operators
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.bindings: dict[Variable, list[ast.AST]] = defaultdict(list)
        self.attributes = set()  # that the game gives to objects or classes
        self._scope_of: dict[ast.AST, ast.AST] = {tree: tree}
        self._shared: dict[Variable, type] = {}  # by `global` or `nonlocal`
        for node in self.nodes[1:]:
            self._scope_of[node] = scope = self._enclosing(node)
            if isinstance(node, ast.Global | ast.Nonlocal):
                self._shared |= {(scope, name): type(node) for name in node.names}
        for node in self.nodes:
            if name := bound_name(node):
                scope = self._scope_of[node]
                shared = self._shared.get((scope, name))
                if shared is not ast.Nonlocal:
                    self.bindings[tree if shared else scope, name].append(node)
                if isinstance(scope, ast.ClassDef):
                    self.attributes.add(name)
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                self.attributes.add(node.attr)
        self.bindings = dict(self.bindings)
        self.names = {name for _, name in self.bindings}

    def scope(self, node: ast.AST) -> ast.AST:
        return self._scope_of.get(node, self.tree)

    def variable(self, node: ast.Name) -> Variable | None:
        """None if the game never makes it."""
        first = scope = self.scope(node)
        while scope is not self.tree and self._shared.get((scope, node.id)) is not ast.Global:
            if (scope, node.id) in self.bindings and (scope is first or not isinstance(scope, ast.ClassDef)):
                return scope, node.id
            scope = self._scope_of[scope]
        return (self.tree, node.id) if (self.tree, node.id) in self.bindings else None

    def is_builtin(self, node: ast.AST, *names: str) -> bool:
        return isinstance(node, ast.Name) and node.id in names and not self.variable(node)

    def only_value(self, node: ast.AST) -> ast.AST:
        """What a variable is given, if that happens in one place alone. Anything else is its own value."""
        if isinstance(node, ast.Name) and (variable := self.variable(node)):
            match [self.parents[binding] for binding in self.bindings[variable]]:
                case [ast.Assign([ast.Name()], value)]:
                    return value
        return node

    def whole_number(self, node: ast.AST) -> int | None:
        """The value of `COUNT + 16`, say, if the game gives COUNT a plain number once and never another."""
        if isinstance(value := self.only_value(node), ast.Constant):
            node = value
        if isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC:
            left, right = self.whole_number(node.left), self.whole_number(node.right)
            return None if left is None or right is None else int(_ARITHMETIC[type(node.op)](left, right))
        return node.value if isinstance(node, ast.Constant) and isinstance(node.value, int) else None

    def _enclosing(self, node: ast.AST) -> ast.AST:
        parent = self.parents[node]
        if isinstance(parent, (*FUNCTIONS, ast.ClassDef)):
            inside = node is parent.body or isinstance(node, ast.stmt)
            return parent if inside else self._scope_of[parent]
        if isinstance(node, ast.arg):
            return self.parents[parent]
        if isinstance(parent, COMPREHENSIONS):
            return parent
        if isinstance(parent, ast.comprehension) and node is parent.iter:
            owner = self.parents[parent]
            if isinstance(owner, COMPREHENSIONS) and parent is owner.generators[0]:
                return self._scope_of[owner]
        return self._scope_of[parent]


def bound_name(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return None if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ExceptHandler | ast.MatchAs):
        return node.name
    if isinstance(node, ast.alias):
        return (node.asname or node.name).partition(".")[0]
    return node.arg if isinstance(node, ast.arg) else None


def last_name(node: ast.AST) -> str:
    """`c` of `a.b.c`, or of `c`. Empty for anything else."""
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""
