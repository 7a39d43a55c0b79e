"""What a prepared game takes of a Meowbit's heap before it makes anything. A test on the rig keeps the figures true."""

import ast
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from meowcade.classroom.games.live_memory import BLOCK_BYTES, blocks
from meowcade.classroom.games.messages import GameRefused
from meowcade.classroom.games.pieces import Piece
from meowcade.classroom.games.pools import kit_name, pool_bytes, pool_size, sure_pools
from meowcade.classroom.games.scopes import last_name
from meowcade.firmware import bundle
from meowcade.firmware.targets import TARGETS
from meowcade.toolchain.imports import source_path
from meowcade_firmware.console import prepared
from meowcade_firmware.kit.sprites import SMALL_POOL

CONSOLE_LEAVES_BYTES = 33_400  # free when a game starts to load
SCREENS_BYTES = 4100  # for the title, pause and game over, and the gaps between a game's blocks
LOADED_SHARE = 1.235  # of a compiled module's size, in the heap
CODE_SHARE = 0.65  # of that, which is the code of its functions and so can leave the heap
IDLE_BYTES = 6100  # outside the heap, which code can take at no cost to the display
BORROWED_WORTH = 1.2  # in bytes of heap, where each of the many small functions would round up to whole blocks
NODE_BYTES = 3.0  # of bytecode, for each expression or statement
FUNCTION_BYTES = 60
PARSING_NODE_BYTES = 30
PARSING_BYTES = 2000
CANVAS_BYTES = 2500  # with the rest of what every game has
INSTRUCTIONS_BYTES = 1200  # that their screen needs beyond the others
CRAMPED_BYTES = 700  # more, of gaps that the kit leaves when it has had little room to load
STORED_BYTES = 700  # of rows on their way to the screen

Firmware = Mapping[str, bytes] | None  # a Meowbit's compiled modules, by their files' names; None is those that ship

EXTRAS = "meowbit.extras"  # the board's drivers for tilt and lights
_LONG_KERNELS = ("kit.overlaps", "kit.tiles")  # each needs a gap of over a kilobyte
_LOADED_BY_FLAG = {
    prepared.USES_KIT: "kit.world",
    prepared.USES_CURVES: "console.pupil_curves engine.drawing.curves",
    prepared.HAS_CREATE: "console.pupil_kit",
    prepared.USES_LETTERS: "console.pupil_letters",
    prepared.DRAWS_ITSELF: "console.pupil_canvas",
    prepared.USES_WATCH: "console.pupil_watch",
    prepared.USES_STRETCHING: "kit.stretching",
    prepared.QUICK_CROWDS: "kit.quick_crowds",
}


@dataclass(frozen=True)
class Memory:
    """In bytes."""

    kit: int
    movable: int  # of the kit's code, which could leave the heap if there were room for it elsewhere
    modules: tuple[str, ...]  # those that the game needs: see `_loading_order`
    pools: tuple[tuple[int, int], ...]  # see `sure_pools`
    arrays: tuple[int, ...]  # see `ready_arrays`
    pictures: int  # those that are in the heap
    places: bytes  # of each picture: see `prepared`
    code: int
    flags: int  # the game's, with those for the measures that were taken
    borrowed_for_code: int
    compiling: int  # the most that is needed at once, while the kit is not yet loaded
    largest_line: int  # where the piece that needs it starts

    @property
    def total(self) -> int:
        return CONSOLE_LEAVES_BYTES - SCREENS_BYTES

    @property
    def free(self) -> int:
        """For what the game makes: its sprites, lists and objects."""
        return self.total - self.kit - self.pictures - self.code

    def check(self) -> None:
        if self.free < 0:
            raise GameRefused(0, self.too_much(-self.free))
        if self.compiling > CONSOLE_LEAVES_BYTES:
            raise GameRefused(
                self.largest_line,
                "This part is too long for the board to read at once. Split it into smaller functions.",
            )
        free = self.free - CANVAS_BYTES
        for line, size in self.pools:
            free -= pool_bytes(size)
            if free < 0:
                raise GameRefused(line, f"A Meowbit has no memory for a pool of {size} here. Make the pools smaller.")

    def too_much(self, over: int) -> str:
        cure = "Use fewer or smaller pictures" if self.pictures > self.code else "Make the program shorter"
        return (
            f"This game needs {kilobytes(over)} more memory than a Meowbit has. Its pictures take "
            f"{kilobytes(self.pictures)} and its code {kilobytes(self.code)}. {cure}."
        )


def kilobytes(size: int) -> str:
    return f"{-(-size // 100) / 10:.1f} KB"


@dataclass(frozen=True)
class Source:
    """What a game's source says of its memory, whichever measures are then taken."""

    roots: tuple[str, ...]  # the firmware's modules that it needs, without those that they import
    pools: tuple[tuple[int, int], ...]
    arrays: tuple[int, ...]
    has_instructions: bool
    code: int
    passing: int  # of that code, which is in no function
    compiling: int  # besides its pictures
    largest_line: int

    @classmethod
    def of(cls, pieces: list[Piece], kit_modules: set[str], arrays: tuple[int, ...]) -> "Source":
        roots = ["console.pupil", "console.growing_canvas", "kit.pictures"]
        roots += [name.partition(".")[2] for name in kit_modules]
        roots += ["kit.crowds"] * any(pool_size(node) > SMALL_POOL for piece in pieces for node in ast.walk(piece.tree))
        # Play leaves the heap in pieces, with no gap to load this into.
        roots += ["kit.map_reading"] * ("kit.tiles" in roots and any(_reads_map_later(piece.tree) for piece in pieces))
        code = passing = compiling = largest_line = 0
        for piece in pieces:
            nodes = [node for node in ast.walk(piece.tree) if isinstance(node, ast.expr | ast.stmt)]
            code += FUNCTION_BYTES + round(sum(map(_compiled_bytes, nodes)))
            passing += FUNCTION_BYTES + round(NODE_BYTES * len(_run_once(piece.tree)))
            needed = code + PARSING_BYTES + 2 * len(piece.text) + PARSING_NODE_BYTES * len(nodes)
            if needed > compiling:
                compiling, largest_line = needed, next(filter(None, piece.lines), 0)
        has_instructions = any("instructions" in piece.text for piece in pieces)
        return cls(
            tuple(roots), tuple(sure_pools(pieces)), arrays, has_instructions, code, passing, compiling, largest_line
        )


def estimate(flags: int, source: Source, places: dict[bytes, int], for_code: int, firmware: Firmware) -> Memory:
    roots = [*source.roots, *" ".join(names for flag, names in _LOADED_BY_FLAG.items() if flags & flag).split()]
    roots += ["kit.rewinding"] * bool(flags & prepared.USES_KIT and flags & prepared.HAS_CREATE)
    roots += ["kit.stored"] * (prepared.STORED in places.values())
    modules = _closure(roots) - _closure(["console.session", "console.prepared"])
    if "kit.senses" in modules:
        modules.add(EXTRAS)
    kit = loaded_bytes(modules, firmware)
    movable = round(kit * CODE_SHARE)
    moved = min(movable, IDLE_BYTES + round(for_code * BORROWED_WORTH)) if flags & prepared.MOVES_CODE else 0
    kit -= moved
    kit += CRAMPED_BYTES * bool(flags & prepared.MOVES_CODE_EARLY)
    kit += INSTRUCTIONS_BYTES * source.has_instructions
    art = sum(BLOCK_BYTES + 4 + blocks(len(p)) * (place == prepared.IN_HEAP) for p, place in places.items())
    art += STORED_BYTES * (prepared.STORED in places.values())
    return Memory(
        kit=kit,
        movable=movable - moved,
        modules=_loading_order(modules, firmware),
        pools=source.pools,
        arrays=source.arrays,
        pictures=art,
        places=bytes(places.values()),
        # A file without `create` still has all of its code while it makes its sprites.
        code=source.code - (source.passing if flags & prepared.HAS_CREATE else 0),
        flags=flags,
        borrowed_for_code=for_code,
        compiling=art + source.compiling,
        largest_line=source.largest_line,
    )


def loaded_bytes(modules: Iterable[str], firmware: Firmware = None) -> int:
    """Modules that always load together are one file, which is named after one of them."""
    files = firmware or _shipped(bundle.ARCHIVE)
    return round(LOADED_SHARE * sum(len(files.get(name.replace(".", "_") + ".mpy", b"")) for name in modules))


def _loading_order(modules: set[str], firmware: Firmware) -> tuple[str, ...]:
    """As the board names them. The largest come while there is most room, but each after those that it imports."""
    order: dict[str, None] = {}

    def urgency(module: str) -> tuple[bool, int, str]:
        return module not in _LONG_KERNELS, -loaded_bytes([module], firmware), module

    def add(some: Iterable[str]) -> None:
        for module in sorted(modules.intersection(some), key=urgency):
            if module not in order:
                add(() if module == EXTRAS else _imports(module))
                order[module] = None

    add(modules)
    return tuple(name.replace(".", "_") for name in order if loaded_bytes([name], firmware))


def _run_once(node: ast.AST) -> list[ast.AST]:
    """The expressions and statements that are in no function."""
    children = [] if isinstance(node, ast.FunctionDef | ast.Lambda) else ast.iter_child_nodes(node)
    return [node] * isinstance(node, ast.expr | ast.stmt) + [part for child in children for part in _run_once(child)]


def _reads_map_later(tree: ast.AST) -> bool:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    readers = {call for call in calls if kit_name(call.func) == "TileMap" or last_name(call.func) == "place"}
    return not readers.issubset(_run_once(tree))


def _compiled_bytes(node: ast.AST) -> float:
    if isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef | ast.ListComp | ast.GeneratorExp):
        return FUNCTION_BYTES
    if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
        return NODE_BYTES + BLOCK_BYTES + len(node.value.encode() if isinstance(node.value, str) else node.value)
    return NODE_BYTES + (BLOCK_BYTES + 4 if isinstance(node, ast.Constant) and isinstance(node.value, float) else 0)


def _closure(roots: list[str]) -> set[str]:
    """These modules of the firmware, and all that they import as they load."""
    found = set(roots)
    waiting = list(roots)
    while waiting:
        fresh = _imports(waiting.pop()) - found
        found |= fresh
        waiting += fresh
    return found


@cache
def _imports(module: str) -> frozenset[str]:
    """The build puts constants and baked values in place, so a board imports nothing for them."""
    source = source_path(f"meowcade_firmware.{module}").read_text(encoding="utf-8")
    statements = re.findall(r"(?m)^from meowcade_firmware\.(\S+) import (\([^)]*|.*)", source)
    return frozenset(name for name, taken in statements if taken != taken.upper()) - {"kit.life_picture"}


@cache
def _shipped(_archive: Path) -> dict[str, bytes]:
    return {Path(name).name: data for name, data in bundle.shipped_files(TARGETS["meowbit"]).items()}
