"""A school's use of one Meowbit from three laptops, with power cuts, beside a plain account of what must survive.

The interpreter, the store and the scores' code are real. The rest of the firmware is a few lines, to save time.
"""

import random
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from unittest import mock

from meowbit_rig import BoardError
from meowbit_rig.drive import Drive
from meowcade.classroom.choices import Choices, PupilGame
from meowcade.classroom.install import Order, flash_board
from meowcade.classroom.library import Library
from meowcade.classroom.origins import origin_of
from meowcade.classroom.restore import restore_board
from meowcade.classroom.saves import Files
from meowcade.classroom.send import send_game
from meowcade.classroom.stored_games import StoredGame
from meowcade.devices.connection import Connection
from meowcade.errors import MeowcadeError
from meowcade.firmware.bundle import bundle
from meowcade.firmware.compiler import compile_modules
from meowcade.firmware.targets import TARGETS
from support.served import shipping
from support.wired import PORT, files_on, lost_clusters, rig_holding, switch_on, wired

LAPTOPS = ("ada", "ben", "cy")
OWNERS = {
    "main.py": b"# mine\n",
    "cat.png": random.Random(1).randbytes(5000),
    "lib/My notes.txt": b"gr\xf6\xdfe\n" * 99,
}
MODULES = "meowcade_boards.drivers.stm32.store meowcade_firmware.console.records meowcade.classroom.onboard.probe"
LAUNCHER = b"import pyb\ndef done(*_):pyb.USB_VCP().write(b'ready\\n')\ndef console(*_):pass\n"
PLAY = """
from drivers_stm32_store import Stm32Store
from console_records import Records
records = Records(Stm32Store(lambda: None))
records.enter({!r}, 'CAT', {})
assert records.save()
"""


@cache
def slim_firmware(version):
    modules = compile_modules(TARGETS["meowbit"], MODULES.split())
    stubs = {"launcher.py": LAUNCHER, "meowbit_wiring.py": b"create=dict\n", "version.txt": b"%d" % version * 1500}
    return bundle(TARGETS["meowbit"], modules | stubs)


@dataclass
class Work:
    """A pupil's game, or the scores of a built-in one."""

    pupil: str
    laptop: str = ""  # that it comes from
    sources: list[bytes] = field(default_factory=list)  # the last that was said to be on the board, then any since
    scores: list[int] = field(default_factory=list)
    owed_by: str | None = None  # the laptop whose `restore` took it off the board


class School:
    def __init__(self, seed, folder):
        self.chance, self.folder = random.Random(seed), folder
        self.board = rig_holding(OWNERS)
        self.files = files_on(self.board)
        self.work: list[Work] = []
        self.cut_on: list[str] = []  # laptops whose changes were cut since the last that ended
        self.version = self.pupils = 0
        self.log = []

    def run(self, steps):
        moves = [self.flash, self.flash, self.send, self.edit, self.play, self.play, self.restore]
        for step in range(steps):
            move = self.chance.choice(moves) if step else self.flash
            move(self.chance.choice(LAPTOPS), self.chance.random() < 0.5)
        for laptop in [*reversed(self.cut_on)]:
            if self.cut_on:
                self.flash(laptop, False, plain=True)
        assert not self.cut_on, self.log
        for laptop in sorted({work.owed_by for work in self.work} - {None}):
            assert self.flash(laptop, False, plain=True), self.log
        assert self.restore(self.chance.choice(LAPTOPS), False), self.log

    # ---- moves

    def flash(self, laptop, cut, plain=False):
        self.version += not plain and self.chance.random() < 0.3
        work, games = (None, []) if plain or self.chance.random() < 0.3 else self._new_version(laptop)
        removable = [old for old in self.work if old is not work and not old.owed_by and old.sources]
        remove = []
        if removable and not (plain or self.cut_on) and self.chance.random() < 0.15:
            self.work.remove(gone := self.chance.choice(removable))
            remove = [self._card(gone).title]
        order = Order(self.folder / laptop, Choices(pupil_games=games, remove=remove))
        said = self._command("flash", laptop, cut, lambda: flash_board(PORT, order, lambda *_: None))
        if said:
            assert all(f"Removed {title}" in said for title in remove), self.log
            self.cut_on = []
            self._confirm(work, games)
            for owed in self.work:
                owed.owed_by = None if owed.owed_by == laptop else owed.owed_by
            self._check_flashed()
        return said

    def send(self, laptop, cut):
        work, games = self._new_version(laptop)

        def send():
            with Connection(PORT, gently=True) as connection:
                return str(send_game(connection, games[0], self.folder / laptop))

        if self._command("send", laptop, cut, send):
            self._confirm(work, games)
            assert self._card(work), self.log
        if not self.cut_on:
            self._check_work()

    def restore(self, laptop, cut):
        said = self._command(
            "restore", laptop, cut, lambda: restore_board(PORT, self.folder / laptop, False, lambda *_: None)
        )
        if said or self.cut_on[-1:] == [laptop]:
            for work in self.work:
                assert not said or work.owed_by or "Removed with Meowcade" in said, self.log
                work.owed_by = work.owed_by or laptop
        if said:
            self.cut_on = []
            self._check_files(files_on(self.board))
        return said

    def edit(self, *_):
        path = self.chance.choice(["cat.png", "lib/My notes.txt", f"new {len(self.files)}.py"])
        data = bytearray(self.files.get(path, b"speed = 1\n"))
        at = self.chance.randrange(len(data))
        data[at : at + 1] = self.chance.choice([b"", b"xy", bytes([data[at] - 1 & 127]), bytes([data[at] - 1 & 127])])
        self.board.power_off()
        image = bytearray(self.board.flash)
        with suppress(OSError, ValueError):  # a damaged drive may refuse
            Drive(image).put(path, bytes(data))
            self.board.flash[:] = image
            self.files[path] = bytes(data)
            self.log.append(("edit", path))
        switch_on(self.board)

    def play(self, _, cut):
        if self.cut_on or "meowcade/build.txt" not in files_on(self.board):
            return
        work = self.chance.choice([*(work for work in self.work if not work.owed_by), Work("")])
        score = self.chance.randrange(1, 10**6)
        self.log.append(("play", work.pupil, score, cut))
        self.board.open_port()
        self.board.soft_reset()
        code = PLAY.format(self._card(work).name if work.sources else "asteroids", score)
        with suppress(BoardError, PowerCut), self._cutting(cut, 1):
            self.board.exec(code)
            work.scores.append(score)
            self.work += [work] * (work not in self.work)
        if not self.board.powered:
            switch_on(self.board)
        assert cut or score in work.scores, self.log
        self._check_work()

    # ---- details

    def _new_version(self, laptop):
        """Every pupil's game is called game.py, and most of its lines are the lesson's."""
        own = [work for work in self.work if work.laptop == laptop and not work.owed_by]
        self.pupils += 1
        work = self.chance.choice([*own, Work(f"pupil{self.pupils}", laptop)])
        source = b"# %s\nfrom kit import *\nship = 1\nrocks = 2\nversion = %d\n" % (work.pupil.encode(), self.pupils)
        game = StoredGame(self.chance.randbytes(self.chance.choice([900, 6000, 35_000])), {"game.py": source})
        work.sources.append(source)
        return work, [PupilGame(game, "Game", origin_of(laptop, work.pupil, work.pupil), work.pupil)]

    def _confirm(self, work, games):
        if work:
            work.sources = [games[0].game.source]
            self.work += [work] * (work not in self.work)

    def _command(self, name, laptop, cut, work):
        """What it said, or None if it failed for a reason that is allowed."""
        self.log.append((name, laptop))
        try:
            with (
                shipping(slim_firmware(self.version)),
                wired(self.board),
                self._cutting(cut, 3 if name == "send" else 28),
            ):
                said = work()
        except PowerCut:
            self.log.append("cut")
            self.cut_on += [laptop] * (name != "send" or (self.folder / laptop).exists())
            switch_on(self.board)
            return None
        except MeowcadeError as error:
            self.log.append(str(error))
            elsewhere = "interrupted on" in str(error) and set(self.cut_on) - {laptop}
            assert elsewhere or (name == "send" and "Run `meowcade flash" in str(error)), self.log
            return None
        self.log.append(said)
        return said

    def _cutting(self, cut, most_erases):
        """Has the power fail within one of the next erases or the writes that follow it, or between two."""
        board, run_for = self.board, self.board.run_for
        erase = board.counters["flash_erases"] + self.chance.randint(1, self.chance.randint(1, most_erases))
        later_ms = self.chance.choice(
            [self.chance.uniform(0, 45), self.chance.uniform(44, 56), self.chance.uniform(50, 150)]
        )

        def watchful(ms):
            run_for(ms)
            if board.powered and board.counters["flash_erases"] >= erase:
                run_for(later_ms)
                board.power_off()
            if not board.powered:
                raise PowerCut

        return mock.patch.object(board, "run_for", watchful if cut else run_for)

    def _library(self):
        return Library(Files({path.partition("/")[2]: data for path, data in files_on(self.board, "meowcade").items()}))

    def _card(self, work, library=None):
        library = library or self._library()
        cards = (card for card in library.added_cards if library.contents(card).get("game.py") in work.sources)
        return next(cards, None)

    def _check_flashed(self):
        found = files_on(self.board)
        firmware = slim_firmware(self.version)
        owners = {path.removeprefix("meowcade/yours/"): data for path, data in found.items() if path not in firmware}
        self._check_files({path: data for path, data in owners.items() if not path.startswith("meowcade/")})
        assert firmware.items() <= found.items(), self.log
        self._check_work()

    def _check_files(self, found):
        wrong = {path: found.get(path, b"missing")[:40] for path, _ in found.items() ^ self.files.items()}
        assert not wrong and not lost_clusters(self.board), (wrong, self.log)

    def _check_work(self):
        present = [work for work in self.work if not work.owed_by]
        library = self._library() if present else None
        for work in present:
            card = self._card(work, library) if work.sources else library.find("asteroids")
            assert card, (work, self.log)
            entries = set(library.records.entries(card.name))
            assert {f"CAT{score}" for score in work.scores} <= entries, (work, self.log)
            others = {f"CAT{score}" for other in self.work if other.pupil != work.pupil for score in other.scores}
            assert not entries & others, (work, self.log)


class PowerCut(BaseException):
    """Ends the command at once. It would only wait for answers, and then fail."""
