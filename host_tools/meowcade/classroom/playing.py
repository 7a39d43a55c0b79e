"""The console in the simulator, for a person at a window or, headless, playing by itself."""

import random
import re
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from PIL.Image import Resampling
from platformdirs import user_data_path

from meowcade.classroom.cards import card_name
from meowcade.classroom.class_settings import ClassSettings
from meowcade.classroom.games.messages import at_line
from meowcade.classroom.games.prepare import PreparedGame, prepare_file
from meowcade.classroom.games.running import GameRun, simulator_files
from meowcade.classroom.games.watching import Saves
from meowcade.errors import MeowcadeError
from meowcade.firmware.targets import TARGETS
from meowcade_boards.drivers.file_store import FileStore
from meowcade_firmware.engine.board import DOWN, LEFT, MENU, RIGHT, UP, A, B
from meowcade_sim.board import create
from meowcade_sim.handheld import Handheld
from meowcade_sim.options import WindowOptions

SCREENSHOT_SIDE = 720  # at most
SQUARE_WINDOW = WindowOptions(720, 720)
# What a game is given when it plays by itself: one of these, changed every few ticks.
DEMO_BUTTONS = (0, A, A, UP, UP | A, LEFT, LEFT | A, RIGHT, RIGHT | A, DOWN, B)
DEMO_TICKS = 8
PATIENT_POLLS = 600  # a game that plays by itself is given MENU after a step of about 10 s

Tell = Callable[[str], None]


class _SwitchedOff(BaseException):
    """Not an Exception, which the console would take for a game's own."""


class _Reloaded(BaseException):
    pass


class _Store(FileStore):
    """Compiles Asteroid Impact's levels only if it is chosen, since that doubles the time to start."""

    def open_pack(self, name: str | None) -> None:
        if name == "impact.pak" and not (path := Path(self._folder, name)).exists():
            from meowcade.study.compiler import console_pack

            path.write_bytes(console_pack())
        super().open_pack(name)


class PlaySession:
    """`game` is a built-in game's name, a pupil's file, or None for the menu. `prepared` saves reading that file."""

    def __init__(
        self,
        game: str | None,
        board: str,
        headless: bool,
        fullscreen: bool,
        frames: int | None,
        watch: bool = False,
        prepared: PreparedGame | None = None,
    ) -> None:
        self._board_name = re.sub(r"[ _-]", "", board.lower())
        if self._board_name not in TARGETS:
            raise MeowcadeError(f"There is no board called {board!r}. Choose from {', '.join(TARGETS)}.")
        self._file = Path(game) if game and game.lower().endswith(".py") else None
        if watch and not self._file:
            raise MeowcadeError("--watch needs a game of your own, as in `meowcade play --watch tap.py`.")
        self._saves = Saves(self._file) if watch and self._file else None
        self._game: PreparedGame | None = None
        if self._file:
            self._prepare(prepared)
        else:
            ClassSettings(games=[game] if game else ClassSettings.games).files()  # refuses a name that is no game's
            self._files = ClassSettings(start=game and card_name(game)).files()
        window = SQUARE_WINDOW if self._board_name.startswith("pico") else WindowOptions()
        self._window = None if headless else replace(window, fullscreen=fullscreen)
        self._by_itself = headless and bool(game)
        self._frames_left = frames
        self._ticks = self._long_polls = 0
        self._closed = False
        self._random = random.Random(0)
        self.has_failed = False

    def _prepare(self, prepared: PreparedGame | None = None) -> None:
        assert self._file
        self._game = prepared or prepare_file(self._file)
        self._files = simulator_files({self._file.stem: self._game})

    def run(self, on_error: Tell, on_print: Tell, on_warning: Tell) -> None:
        """Returns when the window is closed or the frames are played."""
        self._on_error = on_error
        self._on_print = on_print
        self._on_warning = on_warning
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
            world = create(paced=bool(self._window), window=self._window, folder=folder, on_event=self._hear)
            self._handheld = Handheld(stack.enter_context(world), self._board_name, folder)
            board = self._handheld.board
            board.store = store = _Store(str(folder), str(self._scores_folder() if self._window else folder))
            stack.callback(store.close)
            reloaded = False
            while True:
                store.close()
                for name, data in self._files.items():
                    (folder / name).write_bytes(data)
                if not (reloaded := self._switch_on(at_once=reloaded)):
                    break
                self.has_failed = False
                on_print(f"Reloaded {self._file}")
            self._picture = self._handheld.picture()

    def _switch_on(self, at_once: bool) -> bool:
        """True if it ended because the game was saved again."""
        self.game_run = GameRun(self._handheld.board, self._game, self, self._look_around)
        try:
            with suppress(_SwitchedOff):
                self.game_run.run(at_once)
        except _Reloaded:
            return True
        return False

    def save_picture(self, path: Path) -> None:
        scale = SCREENSHOT_SIDE // self._picture.width
        self._picture.resize([side * scale for side in self._picture.size], Resampling.NEAREST).save(path, "PNG")

    def _scores_folder(self) -> Path:
        # Pupils' games are kept apart, since one may share a built-in game's name.
        folder = user_data_path("meowcade", appauthor=False) / ("own-games" if self._file else "games")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _hear(self, kind: str, name: str, at_ns: int) -> None:
        if kind == "quit":
            self._closed = True

    def printed(self, text: str) -> None:
        self._on_print(text)

    def warned(self, line: int, words: str) -> None:
        self._on_warning(at_line(str(self._file), line, words))

    def failed(self, line: int, words: str) -> None:
        self.has_failed = True
        self._on_error(at_line(self._file, line, words) if self._file else words)

    def _look_around(self, in_long_step: bool) -> None:
        if self._closed:
            raise _SwitchedOff
        if self._saves and self._saves.changed():
            try:
                self._prepare()
            except MeowcadeError as error:
                self._on_error(str(error))
            else:
                raise _Reloaded
        self._long_polls = self._long_polls + 1 if in_long_step else 0
        if not in_long_step:
            self._before_tick()
        elif self._long_polls == PATIENT_POLLS and not self._window:
            self._handheld.hold(MENU)

    def _before_tick(self) -> None:
        if self._frames_left == 0 or (self.has_failed and not self._window and not self._saves):
            raise _SwitchedOff
        self._ticks += 1
        in_play = not self.game_run.console.screen
        if self._by_itself and not self._ticks % DEMO_TICKS:
            tap = A if self._ticks // DEMO_TICKS & 1 else 0  # gets past every screen
            self._handheld.hold(self._random.choice(DEMO_BUTTONS) if in_play else tap)
        if self._frames_left and (in_play or not self._by_itself):
            self._frames_left -= 1
