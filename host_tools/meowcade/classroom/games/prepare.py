"""Turns a pupil's file into what a board, and the simulator, load: see `meowcade_firmware.console.prepared`.

None of the game is run here.
"""

import ast
import re
import struct
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import decode_source
from pathlib import Path

import meowcade_firmware
from meowcade import kit
from meowcade.classroom.games import checks
from meowcade.classroom.games.borrowing import add_borrowed, borrowed, own_code
from meowcade.classroom.games.fitting import fit
from meowcade.classroom.games.guards import add_guards
from meowcade.classroom.games.imports import Imports
from meowcade.classroom.games.letters import needed_letters
from meowcade.classroom.games.lowering import lower
from meowcade.classroom.games.memory import Firmware, Memory
from meowcade.classroom.games.messages import GameRefused
from meowcade.classroom.games.pictures import ReadFile, inline_pictures, take_pictures
from meowcade.classroom.games.pieces import Piece, cut
from meowcade.classroom.games.pools import ready_arrays, spell_out_sizes, tile_side
from meowcade.classroom.games.scopes import Scopes, last_name
from meowcade.classroom.games.shortening import shorten
from meowcade.classroom.games.untyping import Untyper, fill_empty_blocks
from meowcade.errors import MeowcadeError
from meowcade_firmware.console import prepared

MOST_SOURCE_BYTES = 300_000  # pictures that fill the board's memory are a third of this as spaced text
MOST_PNG_BYTES = 1_000_000
MOST_PREPARED_BYTES = 0xFFFF
MOST_LINES = 20_000
GIVEN_NAMES = 8  # the most that the console adds to a game's own
MOST_NESTING = 60  # of expressions and blocks: the board's compiler has little stack


@dataclass(frozen=True)
class PreparedGame:
    data: bytes
    files: dict[str, bytes]  # the pupil's own, then the pictures that it names
    memory: Memory
    lines: list[int]  # for each line of its code, the pupil's own; 0 for the library's


def prepare_file(path: Path) -> PreparedGame:
    """Raises GameRefused, or MeowcadeError if the file cannot be read."""

    def read_beside(name: str) -> bytes:
        if not (path.parent / name).resolve().is_relative_to(path.parent.resolve()):
            raise FileNotFoundError(name)
        return _read(path.parent / name, MOST_PNG_BYTES)

    try:
        return prepare(_read(path, MOST_SOURCE_BYTES + 1), path.name, read_beside)
    except OSError as error:
        raise MeowcadeError(f"Cannot read {path}: {error.strerror}.") from error
    except GameRefused as refusal:
        refusal.file = str(path)
        raise


def prepare_old(source: bytes, file_name: str) -> PreparedGame:
    """For a game that is already on a board. If it cannot be prepared, it says why when it is opened."""
    try:
        return prepare(source, file_name, strict=False)
    except GameRefused as refusal:
        stand_in = "\n" * (refusal.line - 1) + f"def create(kit): raise ValueError({refusal.words!r})"
        game = prepare(stand_in.encode(), file_name, strict=False)
        return replace(game, files={file_name: source})


def prepare(
    source: bytes, file_name: str, read_file: ReadFile | None = None, strict: bool = True, firmware: Firmware = None
) -> PreparedGame:
    """`read_file` gives the pictures that the game names. Without `strict`, a game that might play is not refused."""
    files = {file_name: source}

    def read_and_keep(name: str) -> bytes:
        if not read_file or "\0" in name:
            raise FileNotFoundError(name)
        files[name] = read_file(name)
        return files[name]

    try:
        game = _prepare(_parse(source), read_and_keep, strict, firmware)
    except GameRefused as refusal:
        refusal.file = file_name
        raise
    return replace(game, files=files)


def _read(path: Path, most: int) -> bytes:
    with path.open("rb") as file:
        return file.read(most)


def _parse(source: bytes) -> ast.Module:
    if len(source) > MOST_SOURCE_BYTES or source.count(b"\n") > MOST_LINES:
        raise GameRefused(0, f"A game can have {MOST_SOURCE_BYTES:,} bytes and {MOST_LINES:,} lines. This has more.")
    try:
        text = decode_source(source)
        if "\0" in text:
            raise ValueError
    except (SyntaxError, ValueError):
        raise GameRefused(0, "This is not a Python file saved as UTF-8. Save it again, and choose UTF-8.") from None
    # MakeCode's JavaScript writes a picture between backticks, and its Python as img("""...""").
    text = re.sub(r"(?<![\w\"'])(?<![\"']\n)img\s*`([\s.0-9a-fA-F]*)`;?(?!\s*[\"'])", r'"""\1"""', text)
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "game", "exec", dont_inherit=True)  # which finds more than parsing does
            tree = ast.parse(text)
    except SyntaxError as error:
        raise GameRefused(error.lineno or 1, _plainly(error)) from None
    except (RecursionError, MemoryError):
        raise GameRefused(0, "One line has too much in it. Split it into several.") from None
    level: list[ast.AST] = [tree]
    for _ in range(MOST_NESTING):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if deep := [node for node in level if hasattr(node, "lineno")]:
        raise GameRefused(deep[0], "This is too long a chain for the board. Split it up, or use a list or a dict.")
    return tree


def _plainly(error: SyntaxError) -> str:
    if isinstance(error, IndentationError) and not error.msg.startswith("expected"):
        return "The spaces at the start of this line do not match the lines around it. Line it up with them."
    if error.msg.startswith("invalid character") and re.search("[“”‘’]", error.msg):
        return 'This line has curly quotes. Type them again as straight ones: ".'
    if error.msg == "invalid syntax":
        return "Python cannot read this line. Look for a missing bracket, comma or quote."
    return error.msg[0].upper() + error.msg[1:] + ("" if error.msg[-1] in "?." else ".")


def _prepare(tree: ast.Module, read_file: ReadFile, strict: bool, firmware: Firmware) -> PreparedGame:
    checks.check_syntax(tree)
    Untyper().visit(tree)
    _Img(Scopes(tree)).visit(tree)
    imports = Imports(tree, strict)
    fill_empty_blocks(tree)
    scopes = Scopes(tree)
    checks.check_is_a_game(scopes, imports.uses_kit)
    kit_names, kit_methods = _kit_names()
    if strict:
        checks.check_names(scopes, kit_names)
    flags = _flags(scopes) | prepared.USES_KIT * imports.uses_kit
    pictures = take_pictures(tree, read_file, strict)
    letters = needed_letters(tree, strict)
    inline_pictures(tree)
    spell_out_sizes(tree)
    side = tile_side(tree, list(pictures))
    recurses = add_guards(tree)
    lower(tree, kit_methods, accents=any(letter.isalpha() for letter in letters))
    if letters:
        flags |= prepared.USES_LETTERS
        tree.body[:0] = own_code(f"{borrowed('letters').id}.update({letters!r})").body
    small = "".join(letter for letter in letters if letter.islower() and letter.upper() in letters)
    add_borrowed(tree, {"small_letters": small, "capital_letters": small.upper()})
    fill_empty_blocks(tree)
    if {"print", *(borrowed(name).id for name in ("check", "sleep", "now_ms"))} & set(map(last_name, ast.walk(tree))):
        flags |= prepared.USES_WATCH
    names = shorten(tree, kit_names)
    pieces = cut(tree)
    memory = fit(flags, imports.kit_modules, pictures, pieces, ready_arrays(pieces, side), recurses, firmware)
    if strict:
        memory.check()
    lines = [line for piece in pieces for line in piece.lines]
    return PreparedGame(_packed(memory, pieces, lines, names, list(pictures)), {}, memory, lines)


class _Img(ast.NodeTransformer):
    def __init__(self, scopes: Scopes) -> None:
        self.scopes = scopes

    def visit_Call(self, node: ast.Call) -> ast.AST:
        return node.args[0] if self.scopes.is_builtin(node.func, "img") and node.args else self.generic_visit(node)


def _flags(scopes: Scopes) -> int:
    named = {last_name(node) for node in scopes.nodes}
    imported = {node.name for node in scopes.nodes if isinstance(node, ast.alias)}
    # With the kit, `create` may be any function of the pupil's: only one that takes a kit is the console's to call.
    makers = scopes.bindings.get((scopes.tree, "create"), [])
    is_called = any(isinstance(node, ast.Call) and ast.unparse(node.func) == "create" for node in scopes.nodes)
    return (
        prepared.HAS_CREATE * bool(makers and not is_called)
        | prepared.DRAWS_ITSELF * bool(makers or imported & {"on_draw", "say"})
        | prepared.USES_CURVES * bool(named & {"disc", "ring", "line", "getattr"})
        | prepared.USES_STRETCHING * bool(named & {"stretched", "getattr"})
        | prepared.DRAWS_EVERY_STEP * checks.drawing_changes_the_game(scopes)
    )


@cache
def _kit_names() -> tuple[frozenset[str], frozenset[str]]:
    """Every name by which a game and the firmware may know something, and those of them that are functions."""
    root = Path(meowcade_firmware.__file__).parent
    paths = [*root.glob("kit/*.py"), *root.glob("console/pupil*.py"), root / "engine/board.py"]
    code = "\n".join(path.read_text(encoding="utf-8") for path in [*paths, root / "engine/drawing/canvas.py"])
    functions = set(re.findall(r"def ([a-z]\w*)", code))
    arguments = re.findall(r"\b([a-z]\w*)(?::| =) ", code)
    attributes = re.findall(r"""\.([a-z]\w*)|"([a-z]\w*)"|\b([A-Z]+)\b""", code)
    return frozenset({*kit.HOMES, *functions, *arguments, *map("".join, attributes)}), frozenset(functions)


def _packed(
    memory: Memory, pieces: list[Piece], lines: list[int], names: dict[str, str], pictures: list[bytes]
) -> bytes:
    # The longest come first, so that none is taken for the start of another.
    table = " ".join(f"{short} {real}" for real, short in sorted(names.items(), key=lambda pair: -len(pair[1])))
    records = [piece.text.encode() for piece in pieces]
    records += [
        _numbers(lines),
        table.encode(),
        " ".join(memory.modules).encode(),
        _numbers(memory.arrays),
        memory.places,
        *pictures,
    ]
    globals_ = {name for piece in pieces for scope, name in Scopes(piece.tree).bindings if scope is piece.tree}
    counts = len(pieces), len(pictures), len(globals_) + GIVEN_NAMES
    data = _numbers([prepared.PREPARED_FORMAT, memory.flags, *counts, memory.borrowed_for_code])
    if len(data) + sum(2 + len(record) for record in records) > MOST_PREPARED_BYTES:
        raise GameRefused(0, "This game is far too large for a board. Make it shorter, or use fewer large pictures.")
    return data + b"".join(_numbers([len(record)]) + record for record in records)


def _numbers(numbers: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(numbers)}H", *numbers)
