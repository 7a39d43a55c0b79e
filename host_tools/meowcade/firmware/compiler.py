"""Turns the firmware's source into the files that a board loads."""

import ast
import subprocess
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib import reload
from pathlib import Path

from meowcade.errors import MeowcadeError
from meowcade.firmware.targets import Target
from meowcade.toolchain.false_pointers import with_moves_swapped
from meowcade.toolchain.file_names import with_short_names
from meowcade.toolchain.imports import board_name, source_path
from meowcade.toolchain.linker import link
from meowcade.toolchain.lower import Lowered, lower
from meowcade.toolchain.public import bound_names, exports_of

FIRMWARE = "meowcade_firmware"
# How the modules start that a pupil's prepared game may list, and must find again after an upgrade.
NAMED_BY_GAMES = ("kit_", "console_pupil", "console_growing_canvas", "engine_")


def lower_modules(roots: Iterable[str], viper: bool) -> dict[str, Lowered]:
    """These modules and all that they import, by name on the board."""
    found: dict[str, str] = {}
    taken: set[tuple[str, str]] = set()
    waiting = list(roots)
    while waiting:
        module = waiting.pop()
        if board_name(module) not in found:
            taken |= lower(module, viper).imports
            waiting += [source for source, _ in lower(module, viper).imports]
        if (other := found.setdefault(board_name(module), module)) != module:
            raise MeowcadeError(f"{module} and {other} would both be {board_name(module)} on a board. Rename one.")
    defined = {module: bound_names(ast.parse(lower(module, viper).source).body) for module in found.values()}
    for module, name in sorted(taken):
        if name not in defined[module]:
            raise MeowcadeError(f"On a board, {module} has no {name}. Import it from the module that defines it.")
    return {name: lower(module, viper) for name, module in sorted(found.items())}


def lower_all(roots: Iterable[str], viper: bool) -> dict[str, str]:
    """The lowered source of these modules and of all that they import, by name on the board."""
    return {name: module.source for name, module in lower_modules(roots, viper).items()}


def public_modules() -> list[str]:
    """Those with an `__all__`. Pupils' games import them, so they are built whether or not the firmware does."""
    top = source_path(FIRMWARE)
    paths = [path for path in sorted(top.rglob("*.py")) if exports_of(ast.parse(path.read_bytes()))]
    return [".".join([FIRMWARE, *path.relative_to(top).with_suffix("").parts]) for path in paths]


def firmware_sources(board: str, viper: bool, linked: bool) -> dict[str, str]:
    """Everything that the board's wiring, the launcher and pupils' games can reach."""
    roots = [f"meowcade_boards.{board}.wiring", f"{FIRMWARE}.launcher"]
    modules = lower_modules(roots + public_modules(), viper)
    if linked:
        chunks = link(modules, [board_name(root) for root in roots], tight=viper)
        return with_short_names(chunks, (f"{board}_", *NAMED_BY_GAMES))  # the PC imports a board's own modules
    return {name: module.source for name, module in modules.items()}


def compile_modules(target: Target, roots: Iterable[str]) -> dict[str, bytes]:
    """File names and contents for these modules and all that they import."""
    return _compile(lower_all(roots, target.viper), target)


def compile_firmware(target: Target) -> dict[str, bytes]:
    sources = firmware_sources(target.name, target.viper, target.linked)
    lists = {name: sources.pop(name).encode() for name in list(sources) if name.endswith(".txt")}
    return _compile(sources, target) | lists


def _compile(sources: dict[str, str], target: Target) -> dict[str, bytes]:
    command = _compiler_command(target.compiler_flags)
    # CircuitPython 9 and 10 load MicroPython's bytecode of version 6, under a first byte of their own.
    mark = b"M" if target.viper else b"C"
    with ThreadPoolExecutor() as pool:
        compiled = pool.map(lambda name: _cross_compile(name, sources[name], command), sources)
        return {f"{name}.mpy": mark + data[1:] for name, data in zip(sources, compiled, strict=True)}


def _compiler_command(flags: tuple[str, ...]) -> list[str]:
    """The program itself, since `python -m mpy_cross` takes ten times as long to start as a module does to compile."""
    import mpy_cross

    reload(mpy_cross)  # which forgets any version that was chosen before
    if flags[:1] == ("-c",):
        mpy_cross.set_version(flags[1], None)
        flags = flags[2:]
    mpy_cross.fix_perms()
    return [mpy_cross.mpy_cross, *flags]


def _cross_compile(name: str, source: str, command: list[str]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{name}.py")
        path.write_text(source, encoding="utf-8")
        result = subprocess.run([*command, "-s", name, path], capture_output=True, text=True, check=False)
        if not path.with_suffix(".mpy").exists():
            raise MeowcadeError(f"mpy-cross refused {name}:\n{result.stdout}{result.stderr}")
        return with_moves_swapped(path.with_suffix(".mpy").read_bytes())
