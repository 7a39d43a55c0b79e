"""Imports point one way."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ENGINE, GAMES = "meowcade_firmware.engine", "meowcade_firmware.games"

# What each part may import of ours, besides itself.
MAY_IMPORT = {
    ENGINE: (),
    f"{GAMES}.asteroid_impact": (ENGINE,),
    f"{GAMES}.asteroids": (ENGINE,),
    f"{GAMES}.hula_hoop": (ENGINE,),
    "meowcade_firmware.study": (ENGINE, f"{GAMES}.asteroid_impact"),
    "meowcade_firmware.console": (ENGINE, GAMES),
    "meowcade_firmware": (),
    "meowcade_boards": (ENGINE,),
    "meowcade_sim": ("meowcade_firmware", "meowcade_boards"),
}
HARDWARE = {"machine", "pyb", "stm", "board", "uctypes"}


def imports(part):
    package, *rest = part.split(".")
    (folder,) = ROOT.glob(f"*/{package}")
    for path in folder.joinpath(*rest).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                yield path.name, node.module
            elif isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_a_part_imports_only_what_lies_below_it(part):
    allowed = tuple(f"{name}." for name in (part, *MAY_IMPORT[part]))
    ours = [(file, module) for file, module in imports(part) if module.startswith("meowcade")]
    assert ours and [(file, module) for file, module in ours if not f"{module}.".startswith(allowed)] == []


@pytest.mark.parametrize("part", [ENGINE, GAMES, "meowcade_firmware.study", "meowcade_firmware.console"])
def test_the_firmware_touches_hardware_only_through_its_board(part):
    assert [(file, module) for file, module in imports(part) if module in HARDWARE] == []
