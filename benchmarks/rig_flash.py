"""Prints how long flashing takes. Given a folder, it also saves there the pictures of the teacher's guide."""

import random
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

TESTS = Path(__file__).parents[1] / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "rig")]

from meowcade.classroom.choices import Choices, pupil_games
from meowcade.classroom.collect import read_board
from meowcade.classroom.flasher import Classroom
from meowcade.classroom.install import Order, flash_board
from meowcade.devices import start_program
from support.badge import EXAMPLES, LESSONS
from support.fake_device import FakeDevice, attached
from support.served import fresh_firmware, shipping
from support.wired import PORT, rig_holding, wired


def on_the_rig(backups, pictures):
    """In the rig's own time, which includes the PC's pauses but not its computing."""
    for label in "first install", "first install, font already saved":
        board = rig_holding({"unicode12.bin": random.Random(1).randbytes(1_500_000)})
        board.core.chip_id.value = len(label)
        began_ms, stages_ms = board.ms, {}

        def note(stage, _, board=board, stages_ms=stages_ms):
            stages_ms.setdefault(stage, board.ms)

        with wired(board):
            flash_board(PORT, Order(backups), note)
        backup_ms = stages_ms["Writing"] - stages_ms["Saving its files"]
        print(f"{label}: {board.ms - began_ms - backup_ms:.0f} ms, and {backup_ms:.0f} ms for the backup")
    if pictures:
        board.screenshot(pictures / "flashed.png", 2)
    with wired(board):
        board.run_for(6000)
        if pictures:
            board.screenshot(pictures / "flashed-menu.png", 2)
        began_ms = board.ms
        flash_board(PORT, Order(backups), lambda *_: None)
        print(f"up to date: {board.ms - began_ms:.0f} ms")
        board.run_for(6000)
        began_ms = board.ms
        start_program(PORT, "self_test")
        print(f"start_program: {board.ms - began_ms:.0f} ms")
    if pictures:
        for index, button in enumerate(("LEFT", "UP", "B")):
            board.press(button, board.ms + 1000 + 100 * index, 50 if index < 2 else 500)
        board.run_for(1400)
        board.screenshot(pictures / "self-test.png", 2)


def a_class(backups):
    """Forty games as long as the lessons."""
    (folder := backups / "class").mkdir()
    for number, name in enumerate(8 * LESSONS):
        (folder / f"pupil {number}.py").write_bytes((EXAMPLES / f"{name}.py").read_bytes() + b"\nwho = %d\n" % number)
    began_s = time.process_time()
    order = Order(backups, Choices(pupil_games=pupil_games([folder])))
    print(f"40 games, the PC's processor: {time.process_time() - began_s:.1f} s")
    board = rig_holding()
    with wired(board):
        flash_board(PORT, Order(backups), lambda *_: None)
        began_ms = board.ms
        flash_board(PORT, order, lambda *_: None)
        print(f"40 games onto a flashed board: {board.ms - began_ms:.0f} ms")
        board.run_for(6000)
        began_ms = board.ms
        assert len(read_board(PORT).games) == 40
        print(f"collect of 40 games: {board.ms - began_ms:.0f} ms")


def on_fakes(backups):
    """In real time, against boards that pause as long as the rig does."""
    for count in 1, 30:
        boards = [FakeDevice(files={"main.py": b"# mine"}, slow=True, away_s=0.45) for _ in range(count)]
        with attached(*boards):
            began_s = time.monotonic()
            Classroom(Order(backups), None, mock.Mock(progress=lambda *_: None)).flash([b.port for b in boards], [])
            print(f"{count} at once: {time.monotonic() - began_s:.1f} s")
        assert all(board.launched == ["done"] for board in boards)


if __name__ == "__main__":
    files = fresh_firmware()
    print(f"{len(files)} files, {sum(map(len, files.values())):,} bytes")
    with tempfile.TemporaryDirectory() as folder, shipping(files):
        on_the_rig(Path(folder), Path(sys.argv[1]) if sys.argv[1:] else None)
        a_class(Path(folder))
        on_fakes(Path(folder))
