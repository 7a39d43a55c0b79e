"""The pools and the tile map that a game's source asks for, and the arrays that they take."""

import ast
import math
from collections.abc import Iterator
from typing import TypeGuard

from meowcade.classroom.games.pieces import Piece
from meowcade.classroom.games.scopes import Scopes, last_name
from meowcade_firmware.console.prepared import GIVEN_PREFIX
from meowcade_firmware.engine.drawing.sprites import FIRST_SPOT, PICTURE_WIDTH
from meowcade_firmware.kit.layout import FIRST_SLOT, SLOT_WORDS
from meowcade_firmware.kit.sprites import LARGEST_POOL, MOST_SINGLES, SMALL_POOL, SPARE_SPOTS
from meowcade_firmware.kit.tiles import LEAST_SIDE, spot_words

USUAL_POOL = 32
SLOT_BYTES = 4 * (SLOT_WORDS + 1)  # with its sprite's spot
MEMBER_BYTES = 36  # more, in a small pool


def spell_out_sizes(tree: ast.Module) -> None:
    """Makes `Pool(ROCK, 200)` of `Pool(ROCK, size=COUNT)`, if COUNT is never anything else."""
    scopes = Scopes(tree)
    for call in filter(_is_pool, scopes.nodes):
        named = [word for word in call.keywords if word.arg == "size" and len(call.args) == 1]
        call.args += [word.value for word in named]
        call.keywords = [word for word in call.keywords if word not in named]
        if call.args[1:] and (size := scopes.whole_number(call.args[1])) is not None:
            call.args[1] = ast.copy_location(ast.Constant(size), call)


def _is_pool(node: ast.AST) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and kit_name(node.func) == "Pool"


def kit_name(node: ast.AST) -> str:
    """`Pool` for both `Pool` and what `kit.Pool` has become."""
    return last_name(node).removeprefix(GIVEN_PREFIX + "meowcade_kit_")


def pool_size(node: ast.AST, guess: int = USUAL_POOL) -> int:
    """0 for anything but a call of `Pool`. The guess is for one that does not spell its size out."""
    if not _is_pool(node):
        return 0
    size = node.args[1] if node.args[1:] else None
    return size.value if isinstance(size, ast.Constant) and isinstance(size.value, int) else guess


def pool_bytes(size: int) -> int:
    return size * (SLOT_BYTES + (MEMBER_BYTES if size <= SMALL_POOL else 0))


def pair_bytes(nodes: list[ast.AST]) -> int:
    """`on_overlap` remembers each pair of sprites in two bits, unless it repeats. This goes by the pools' names."""
    sizes: dict[str, int] = {}
    for node in nodes:
        if isinstance(node, ast.Assign):
            parts = zip(_items(node.targets[0]), _items(node.value), strict=False)
            sizes |= {last_name(name): pool_size(value) for name, value in parts if pool_size(value)}
    calls = [node for node in nodes if isinstance(node, ast.Call) and kit_name(node.func) == "on_overlap"]
    remembering = [call for call in calls if "repeat" not in (word.arg for word in call.keywords)]
    return sum(math.prod([sizes.get(last_name(body), 1) for body in call.args[:2]]) for call in remembering) // 4


def sure_pools(pieces: list[Piece]) -> Iterator[tuple[int, int]]:
    """The line and size of each pool that the game is sure to make as it starts."""
    made = (node.value for piece in pieces for node in piece.tree.body if isinstance(node, ast.Assign))
    for node in (each for value in made for each in _items(value)):
        if 0 < (size := pool_size(node, guess=0)) <= LARGEST_POOL:
            yield node.lineno, size


def sure_singles(tree: ast.Module) -> int:
    """How many times the game is sure to call `Sprite` as it starts."""
    scopes = Scopes(tree)

    def turns(items: ast.expr) -> int:
        if isinstance(items, ast.Call) and scopes.is_builtin(items.func, "range") and len(items.args) == 1:
            return max(0, scopes.whole_number(items.args[0]) or 0)
        return len(items.elts) if isinstance(items, ast.List | ast.Tuple) else 0

    def made(node: ast.AST) -> int:
        if isinstance(node, ast.For):
            return turns(node.iter) * sum(map(made, node.body))
        if isinstance(node, ast.ListComp):
            return math.prod(0 if loop.ifs else turns(loop.iter) for loop in node.generators) * made(node.elt)
        if isinstance(node, ast.Module | ast.Assign | ast.Expr | ast.Call | ast.List | ast.Tuple):
            is_sprite = isinstance(node, ast.Call) and kit_name(node.func) == "Sprite"
            return is_sprite + sum(map(made, ast.iter_child_nodes(node)))
        return 0

    return min(made(tree), MOST_SINGLES)


def tile_side(tree: ast.Module, pictures: list[bytes]) -> int:
    """Of the game's tiles, once its pictures have been taken. It is 0 unless every map plainly has the same."""
    scopes = Scopes(tree)

    def side(call: ast.Call) -> int:
        tiles = [*call.args[1:2], *(word.value for word in call.keywords if word.arg == "tiles")]
        match list(map(scopes.only_value, tiles)):
            case [ast.Dict(values=[*_, ast.Subscript(ast.Name(table), ast.Constant(int(number)))])]:
                return pictures[number][PICTURE_WIDTH] if table == GIVEN_PREFIX + "pictures" else 0
        return 0

    sides = {side(node) for node in scopes.nodes if isinstance(node, ast.Call) and kit_name(node.func) == "TileMap"}
    return min(sides) if len(sides) == 1 and min(sides) >= LEAST_SIDE else 0


def ready_arrays(pieces: list[Piece], side: int) -> tuple[int, ...]:
    """The words of each of `World.arrays`. `side` is what `tile_side` gives."""
    whole = ast.Module([statement for piece in pieces for statement in piece.tree.body], [])
    sizes = [sure_singles(whole) or 1, *(size for _, size in sure_pools(pieces))]
    tiles = [spot_words(side)] if side else []
    return *(FIRST_SLOT + size * SLOT_WORDS for size in sizes), *tiles, FIRST_SPOT + sum(sizes) + SPARE_SPOTS


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple | ast.List) else [node]
