"""The simulator's wiring."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from meowcade_boards.drivers.file_store import FileStore
from meowcade_firmware.engine.board import Board, Buzzer
from meowcade_sim.clock import RealClock, VirtualClock
from meowcade_sim.display import SimDisplay
from meowcade_sim.inputs import SimButtons, SimPins
from meowcade_sim.options import OnEvent, WindowOptions
from meowcade_sim.port import MemoryPort, SocketPort

if TYPE_CHECKING:
    from PIL.Image import Image

    from meowcade_sim.window import Window


class SilentBuzzer:
    """Keeps what it would be sounding."""

    hz = volume = 0

    def tone(self, hz: int, volume: int) -> None:
        self.hz = hz
        self.volume = volume

    def sample(self, number: int, volume: int) -> bool:
        return False


class SimBoard(Board):
    clock: RealClock | VirtualClock
    display: SimDisplay
    buttons: SimButtons
    port: MemoryPort | SocketPort
    pins: SimPins

    def __init__(self, paced: bool, store: FileStore, port: MemoryPort | SocketPort) -> None:
        clock = RealClock(self._read_window) if paced else VirtualClock(self._wait_for_pc)
        pins = SimPins(clock)
        super().__init__("sim", clock, SimDisplay(clock), SimButtons(clock, pins), SilentBuzzer(), port, store, pins)
        self.window: Window | None = None
        self.closing = ExitStack()

    def screenshot(self) -> "Image":
        """What the panel shows."""
        return self.display.picture()

    def close(self) -> None:
        self.closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read_window(self) -> None:
        if self.window:
            self.window.pump()

    def _wait_for_pc(self) -> None:
        self.port.wait()
        self._read_window()


def create(
    *,
    paced: bool = False,
    window: WindowOptions | None = None,
    folder: Path | None = None,
    data_folder: Path | None = None,
    port: MemoryPort | SocketPort | None = None,
    on_event: OnEvent | None = None,
    pass_keys: Sequence[str] = (),
    samples: Sequence[Path] = (),
) -> SimBoard:
    """By default it is headless, with a virtual clock, a port in memory and files in a temporary folder.

    Packs are read from `folder`. Saves and the study go to `data_folder`, which is the same unless named.
    """
    temporary = None if folder else tempfile.TemporaryDirectory(prefix="meowcade-sim-", ignore_cleanup_errors=True)
    store = FileStore(temporary.name if temporary else str(folder), str(data_folder) if data_folder else None)
    board = SimBoard(paced, store, port or MemoryPort())
    if temporary:
        board.closing.callback(temporary.cleanup)
    board.closing.callback(store.close)
    if window:
        _open_window(board, window, on_event, pass_keys)
        board.buzzer = _open_speaker(samples) or board.buzzer
    return board


def _open_window(board: SimBoard, options: WindowOptions, on_event: OnEvent | None, pass_keys: Sequence[str]) -> None:
    from meowcade_sim.controls import Controls
    from meowcade_sim.window import Window

    board.window = window = Window(options, on_event, pass_keys)
    board.closing.callback(window.close)
    window.on_input = Controls(window, board.buttons, pass_keys).take
    board.buttons.before_poll = window.pump

    def show(picture: "Image") -> None:
        window.pump()  # scripted input polls no buttons, and a virtual clock takes no real naps
        window.show(picture)

    board.display.on_picture = show


def _open_speaker(samples: Sequence[Path]) -> Buzzer | None:
    import pygame

    from meowcade_sim.speaker import Speaker

    with suppress(pygame.error):  # no audio device
        return Speaker(samples)
    return None
