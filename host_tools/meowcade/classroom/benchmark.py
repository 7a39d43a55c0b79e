"""Measures the games' scenes on a board or in the simulator."""

import ast
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from meowcade.classroom.games.simulated import compile_plainly
from meowcade.classroom.kit_scenes import KIT_SCENES, scene_files
from meowcade.devices.connection import FREE_THE_HEAP, Connection
from meowcade.devices.programs import require_current_build
from meowcade.errors import MeowcadeError
from meowcade.firmware.startup import launch_code
from meowcade_firmware.engine.loop import MOST_SKIPPED, TICK_MS
from meowcade_firmware.engine.random import Random
from meowcade_firmware.games.hula_hoop.hoops import HOOP_FIELDS, RADIUS, X, Y
from meowcade_firmware.games.hula_hoop.rules import Rules
from meowcade_firmware.tools.bench import GAME_SCENES, measure

HOOPS = {f"hula-hoop-{count}": count for count in (64, 128, 256)}
SCENES = (*(scene for _, _, scenes in GAME_SCENES for scene in scenes), *KIT_SCENES)
HOOP_SEEDS = (8, 9, 12)  # the first with which 95% of the hoops move at every check, in all three scenes
VENDOR_FRAMES = 10

# What KittenBot's tutorials teach: a whole frame buffer, its `circle` and `SCREEN.show`, with the stock bus clock
# and wait states.
VENDOR_CODE = """\
import framebuf, machine, pyb, utime
def frames_a_second(hoops, frames):
    pixels = bytearray(160 * 128 * 2)
    frame = framebuf.FrameBuffer(pixels, 160, 128, framebuf.RGB565)
    machine.mem32[0x40023808] |= 0x400
    machine.mem8[0x40023C00] = 5
    screen = pyb.SCREEN()
    began = utime.ticks_us()
    for _ in range(frames):
        frame.fill(0)
        for at in range(0, len(hoops), 3):
            frame.circle(hoops[at], hoops[at + 1], hoops[at + 2], 0xFF93C4)
        screen.show(pixels)
    return frames * 1e6 / utime.ticks_diff(utime.ticks_us(), began)
print(frames_a_second({hoops!r}, {frames}))
"""

# Frames, microseconds, bytes allocated and bytes free. CPython has no figures for the last two.
Measurement = tuple[int, int, int | None, int | None]
Figures = dict[str, float | None]


@dataclass
class Subject:
    name: str
    interpreter: str
    measure: Callable[[str, int, int], Measurement]  # takes a scene, a seed and a count of ticks
    vendor_fps: Callable[[bytes], float] | None = None


def run_scenes(subject: Subject, scenes: Sequence[str], ticks: int) -> Iterator[tuple[str, Figures]]:
    """Each figure is the worst of the scene's seeds."""
    for scene in scenes:
        runs = [subject.measure(scene, seed, ticks) for seed in (HOOP_SEEDS if scene in HOOPS else HOOP_SEEDS[:1])]
        figures: Figures = {
            "fps": round(min(frames * 1e6 / taken_us for frames, taken_us, _, _ in runs), 2),
            "ticks_per_s": round(min(ticks * 1e6 / taken_us for _, taken_us, _, _ in runs), 2),
            "alloc_bytes": max((allocated for _, _, allocated, _ in runs if allocated is not None), default=None),
            "free_bytes": min((free for _, _, _, free in runs if free is not None), default=None),
        }
        if scene in HOOPS and subject.vendor_fps:
            games = [launch_hoops(HOOPS[scene], seed) for seed in HOOP_SEEDS]
            figures["vendor_fps"] = round(min(subject.vendor_fps(_circles(game)) for game in games), 2)
        yield scene, figures


@contextmanager
def simulator(window: bool) -> Iterator[Subject]:
    from meowcade.study.compiler import console_pack
    from meowcade_sim.board import create
    from meowcade_sim.options import WindowOptions

    with tempfile.TemporaryDirectory() as folder:
        for name, data in {"impact.pak": console_pack(), **scene_files()}.items():
            Path(folder, name).write_bytes(data)
        with create(paced=True, window=WindowOptions() if window else None, folder=Path(folder)) as board:
            # Without this it would paint only when asked for a picture.
            board.display.on_picture = board.display.on_picture or (lambda picture: None)
            yield Subject(
                "sim", "CPython", lambda scene, seed, ticks: measure(board, scene, seed, ticks, compile_plainly)
            )


@contextmanager
def attached_board(port: str) -> Iterator[Subject]:
    """Each run gets a fresh interpreter, and the board goes back to its menu afterwards."""
    with Connection(port) as connection:
        identity = connection.identity
        require_current_build(connection)

        def run(code: str, patience_s: float) -> str:
            connection.soft_reset()
            connection.repl.start(f"{code}\n{FREE_THE_HEAP}")  # a scene may leave no room to compile it afterwards
            with connection.repl.explained():
                printed = connection.repl.read_until(1, b"\x04", patience_s, timeout_overall=patience_s)
                printed += connection.repl.read_until(1, b"\x04")
            text = printed.replace(b"\x04", b"").decode(errors="replace").strip()
            if "Traceback" in text or not printed.endswith(b"\x04"):
                raise MeowcadeError(f"The benchmark stopped on {port}: {text or 'the board does not answer'}")
            return text

        def measure_there(scene: str, seed: int, ticks: int) -> Measurement:
            code = launch_code(identity.model.name, "bench", f"{scene!r}, {seed}, {ticks}")
            measurement: Measurement = ast.literal_eval(run(code, 30 + ticks * TICK_MS * MOST_SKIPPED / 500))
            return measurement

        def vendor_fps(hoops: bytes) -> float:
            return float(run(VENDOR_CODE.format(hoops=hoops, frames=VENDOR_FRAMES), 30))

        try:
            yield Subject(
                identity.model.name, identity.interpreter, measure_there, vendor_fps if identity.is_kittenbot else None
            )
        finally:
            with suppress(MeowcadeError):
                connection.repl.enter()
                connection.resume()


def launch_hoops(count: int, seed: int) -> Rules:
    """The game as that scene starts."""
    rules = Rules(Random())
    rules.random.seed(seed)
    rules.restart()
    while rules.count < count:
        rules.launch()
    return rules


def _circles(rules: Rules) -> bytes:
    """The x, y and radius of each hoop."""
    pool = rules.pool
    starts = range(0, rules.count * HOOP_FIELDS, HOOP_FIELDS)
    return bytes(byte for at in starts for byte in (pool[at + X] >> 8, pool[at + Y] >> 8, pool[at + RADIUS]))
