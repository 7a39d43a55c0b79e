"""Chooses the measures by which a game fits a Meowbit's heap."""

import ast

from meowcade.classroom.games.memory import BORROWED_WORTH, CANVAS_BYTES, Firmware, Memory, Source, estimate
from meowcade.classroom.games.pieces import Piece
from meowcade.classroom.games.pools import kit_name, pair_bytes, pool_bytes, pool_size
from meowcade.classroom.games.scopes import last_name
from meowcade_firmware.console import prepared
from meowcade_firmware.kit.bodies import Body
from meowcade_firmware.kit.layout import CROWD_SLOTS
from meowcade_firmware.kit.world import Game

SPARE_BYTES = 2500  # for a game's lists and objects
HANDLER_BYTES = 350
TILE_MAP_BYTES = 2000
SPRITE_BYTES = 80
RUNS_BYTES = 3000
# What can be borrowed from the display. Each amount takes one more row of tiles from both its bands.
BORROWING_STEPS = (464, 1744, 3024, 4304, 5584, 6864, 8144)
MOST_BORROWED_BYTES = BORROWING_STEPS[-1]
LEAST_STORED_BYTES = 2000
LARGE_ARRAYS_BYTES = 12_500  # they are made first, and leave the kit little room to load

_GROWERS = {"append", "extend", "insert", "list", "dict", "set", "bytearray", "split", "on_draw", "create"}
_MAKERS = {"Sprite", "Pool", "TileMap"}
_RULES = ("steer", "follow")
_SETTINGS = {*vars(Body), *vars(Game)}


def fit(
    flags: int,
    kit_modules: set[str],
    pictures: dict[bytes, bool],
    pieces: list[Piece],
    arrays: tuple[int, ...],
    recurses: bool,
    firmware: Firmware,
) -> Memory:
    """While the heap would be tight it takes one measure after another, those that a player notices least first."""
    nodes = [node for piece in pieces for node in ast.walk(piece.tree)]
    pools = list(map(pool_size, nodes))
    tiles = [
        part for node in nodes if isinstance(node, ast.Call) and kit_name(node.func) == "TileMap" for part in node.args
    ]
    grows = any(_may_grow(node) for node in nodes if node not in tiles)
    # A crowd or a tile map needs the display's memory more than it needs room to spare.
    snug = not grows and (sum(pools) >= CROWD_SLOTS or bool(tiles))
    wanted = _sure_to_make(nodes, len(pictures)) + (0 if snug else SPARE_BYTES)
    if 4 * sum(arrays) > LARGE_ARRAYS_BYTES:
        flags |= prepared.MOVES_CODE_EARLY
        wanted += MOST_BORROWED_BYTES  # so that every measure is taken
    has_sprites = any(module.endswith(".sprites") for module in kit_modules)
    places = dict.fromkeys(pictures, prepared.IN_HEAP)
    for_code = 0

    source = Source.of(pieces, kit_modules, arrays)

    def memory() -> Memory:
        return estimate(flags, source, places, for_code, firmware)

    def shortfall() -> int:
        return wanted - memory().free

    if flags & prepared.USES_KIT and (shortfall() > 0 or (has_sprites and "saved" not in map(last_name, nodes))):
        flags |= prepared.MOVES_CODE
    if shortfall() > 0 and not flags & prepared.HAS_CREATE:
        flags |= prepared.PLAYS_ONCE
    for_runs = 0
    if has_sprites and sum(pools) >= CROWD_SLOTS:
        flags |= prepared.QUICK_CROWDS
        for_runs = RUNS_BYTES  # which are worth only the first step of borrowing, since that costs no frames
    # What is borrowed lies at the far end of the stack, which a function that calls itself may reach.
    room = MOST_BORROWED_BYTES if shortfall() + for_runs > 0 and not recurses else 0
    for picture in sorted(pictures, key=len):
        if len(picture) + 3 <= room:
            room -= len(picture) + 3
            places[picture] = prepared.BORROWED
    if flags & prepared.MOVES_CODE and room and shortfall() + for_runs > 0 and memory().movable:
        for_pictures = MOST_BORROWED_BYTES - room
        if for_runs and for_pictures + shortfall() > BORROWING_STEPS[0]:
            flags |= prepared.MOVES_CODE_EARLY  # or the heap is left in pieces too short for the runs' kernel
        needed = for_pictures + max(shortfall(), 0) / BORROWED_WORTH + 4  # it is lent in whole words
        steps = BORROWING_STEPS if snug else BORROWING_STEPS[-2:]
        for_code = (next((step for step in steps if step >= needed), MOST_BORROWED_BYTES) - for_pictures) & ~3
    if shortfall() > 0:
        large = [p for p in pictures if pictures[p] and places[p] == prepared.IN_HEAP and len(p) > LEAST_STORED_BYTES]
        places |= dict.fromkeys(large, prepared.STORED)
    # The runs take the screens' memory, which leaves none over for a game that goes on making things.
    if shortfall() + RUNS_BYTES * grows > 0:
        flags &= ~prepared.QUICK_CROWDS
    return memory()


def _sure_to_make(nodes: list[ast.AST], picture_count: int) -> int:
    """The bytes of its canvas, handlers, sprites, pools and tile maps."""
    names = list(map(kit_name, nodes))
    pools = list(map(pool_size, nodes))
    handlers = sum(isinstance(node, ast.FunctionDef | ast.Lambda) for node in nodes) + sum(map(names.count, _RULES))
    made = CANVAS_BYTES + HANDLER_BYTES * handlers + SPRITE_BYTES * (picture_count + names.count("Sprite"))
    made += sum(map(pool_bytes, pools)) + pair_bytes(nodes)
    if "TileMap" in names:
        texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
        made += TILE_MAP_BYTES + max(map(len, texts), default=0)
    return made


def _may_grow(node: ast.AST) -> bool:
    """Whether this is a sign of a game that keeps more than its pools and a few sprites and numbers."""
    return (
        isinstance(node, ast.ClassDef | ast.comprehension | ast.Dict | ast.Set)
        or (isinstance(node, ast.BinOp | ast.AugAssign) and ast.List in map(type, ast.iter_child_nodes(node)))
        or (isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and node.attr not in _SETTINGS)
        or kit_name(node) in _GROWERS
        or (
            isinstance(node, ast.FunctionDef | ast.For | ast.While)
            and not _MAKERS.isdisjoint(map(kit_name, ast.walk(node)))
        )
    )
