"""Flashing KittenBot's real interpreter, on the rig."""

import itertools
import random
import zipfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pytest

from meowbit_rig.drive import Drive
from meowcade.classroom.choices import Choices, pupil_game
from meowcade.classroom.install import Order, flash_board
from meowcade.classroom.restore import restore_board
from meowcade.classroom.send import lines_from, send_game
from meowcade.devices.connection import Connection
from meowcade.devices.self_test import run_self_test
from meowcade.errors import MeowcadeError
from support.badge import LESSONS
from support.fake_device import FakeDevice, attached
from support.rig import needs_rig, our_faults
from support.school import slim_firmware
from support.served import flash_holding, fresh_firmware, served_rig, shipping
from support.wired import PORT, cut_power, files_on, lost_clusters, rig_holding, switch_on, wired

pytestmark = needs_rig

OWNERS = {
    "main.py": b"import pyb\nwhile True:\n    pyb.delay(10)\n",
    "font.bin": random.Random(1).randbytes(9500),
    "lib/deep/sprite.py": b"# \x03\x04\r\n" * 200,
    "My notes.txt": "größe".encode(),
}
CUTS = 50
EXAMPLE = Path(__file__).parents[2] / "examples/fish_catch.py"


@pytest.fixture(autouse=True)
def fresh():
    with shipping(fresh_firmware()):
        yield


def flash(board, backups, **choices):
    with wired(board):
        return flash_board(PORT, Order(backups, Choices(**choices)), lambda *_: None)


def restore(board, backups):
    with wired(board):
        return restore_board(PORT, backups, False, lambda *_: None)


def assert_whole(board, owners):
    assert (owners | fresh_firmware()).items() <= files_on(board).items()
    assert lost_clusters(board) == 0


def test_install_play_install_again_and_restore(tmp_path):
    board = rig_holding(OWNERS)
    before = files_on(board)
    assert "installed" in flash(board, tmp_path)
    assert_whole(board, before)
    done_screen = board.pixels()
    board.press("B", hold_ms=50)
    board.run_for(1500)
    assert board.pixels() != done_screen

    erases = board.counters["flash_erases"]
    assert "up to date" in flash(board, tmp_path)
    assert (board.pixels(), board.counters["flash_erases"]) == (done_screen, erases)

    with wired(board):
        for index, button in enumerate(("LEFT", "RIGHT", "UP", "DOWN", "A", "B", "MENU")):
            board.press(button, board.ms + 1000 + 50 * index, 30)
        missing = list(run_self_test(PORT, 10))
    assert (missing[4], missing[-1]) == (["A", "B", "menu"], [])
    assert any(event.hz for event in board.pwm_events if event.pin == "PB8")

    restore(board, tmp_path)
    assert (files_on(board), lost_clusters(board)) == (before, 0)
    assert board.read_drive_block(256)[510:] == b"\x55\xaa"
    assert not board.faults


def test_a_board_stopped_in_mid_frame_can_still_read_its_files():
    board = rig_holding(fresh_firmware())
    board.soft_reset()
    board.exec("from meowbit_wiring import create\nimport stm\ncreate()")
    # As the display leaves the bus while a band is on the wire: 16 bits, DMA requests on, and the panel selected.
    board.exec("m=stm.mem32;s=stm.SPI2;m[s]&=~0x40;m[s]|=0x800;m[s]|=0x40;m[s+4]=2;m[stm.GPIOB+24]=1<<28")
    with wired(board), Connection(PORT) as connection:
        assert connection.installed_build()
        connection.soft_reset()
        assert connection.installed_build()
    assert not board.faults


def test_a_board_whose_cable_came_out_while_it_sent_a_file_is_heard_again():
    board = rig_holding()
    board.start("import sys\nsys.stdout.write('x' * 9000)")
    board.run_for(3)
    board.unplug()
    board.run_for(100)
    board.plug()
    switch_on(board)
    board.write(b"\r\x03\r\x01")
    board.run_for(2000)
    assert not board.read().endswith(b"raw REPL; CTRL-B to exit\r\n>")
    with wired(board), Connection(PORT) as connection:
        assert connection.repl.value("print(6 * 7)") == 42


def test_a_power_cut_that_erases_the_whole_drive_loses_nothing_and_no_other_laptop_hides_it(tmp_path):
    board = rig_holding(OWNERS | {"main.py": b"# quiet"})
    before = files_on(board)
    with shipping(slim_firmware(0)):
        cut_power(board, lambda: not Drive.formatted(board.flash), partial(flash, board, tmp_path))
        assert "font.bin" not in files_on(board)
        for command in flash, restore:
            with pytest.raises(MeowcadeError, match="interrupted on the PC called"):
                command(board, tmp_path / "another PC")
        other = rig_holding(flash=bytes(board.flash))
        with wired(other):
            assert "only in the backup on" in restore_board(PORT, tmp_path / "another PC", True, lambda *_: None)
        assert "put back from the backup: My notes.txt, font.bin, lib/deep/sprite.py" in flash(board, tmp_path)
    restore(board, tmp_path / "another PC")
    assert (files_on(board), lost_clusters(board)) == (before, 0)


def test_a_backup_gives_files_the_names_that_a_pc_shows(tmp_path):
    names = ["Übung 1.py", "作业.py", "Café/100% étude.txt"]
    board = rig_holding({name: name for name in names})
    with shipping(slim_firmware(0)):
        flash(board, tmp_path)
    backup = zipfile.ZipFile(next(tmp_path.glob("*/*.zip")))
    assert [backup.read(f"files/{name}").decode() for name in names] == names


def lesson(tmp_path, number):
    """A game of its own, as long as the example."""
    path = tmp_path / f"pupil {number} catches.py"
    path.write_bytes(EXAMPLE.read_bytes() + b"\nprint('game', %d)\n" % number)
    return pupil_game(path)


def send(board, game, backups):
    """Returns the first line that the game printed."""
    with wired(board), Connection(PORT, gently=True) as connection:
        send_game(connection, game, backups)
        return next(filter(None, itertools.islice(lines_from(connection), 1000)))


def test_a_sent_game_plays_and_only_the_games_and_the_menu_are_written(tmp_path):
    board = rig_holding(OWNERS)
    flash(board, tmp_path / "backups", pupil_games=[lesson(tmp_path, 0)])
    before, system = files_on(board), bytes(board.flash[: Drive(board.flash).data])
    assert send(board, lesson(tmp_path, 1), tmp_path / "none") == "game 1"
    changed = {path for path, _ in files_on(board).items() ^ before.items()}
    assert changed == {"meowcade/games.dat", "meowcade/scores.dat"}
    assert (bytes(board.flash[: len(system)]), (tmp_path / "none").exists(), board.faults) == (system, False, [])


@pytest.mark.soak
def test_a_board_whose_game_fills_the_heap_takes_the_next(tmp_path):
    board = rig_holding()
    flash(board, tmp_path / "backups")
    for name in (*LESSONS, *LESSONS[:2]):
        path = tmp_path / f"{name}.py"
        path.write_bytes(EXAMPLE.with_name(path.name).read_bytes() + b"\nprint('playing')\n")
        assert send(board, pupil_game(path), tmp_path / "none") == "playing"
        board.run_for(3400)
    assert not board.faults


@pytest.mark.soak
def test_a_factory_board_holds_forty_games_beside_its_font_and_each_starts(tmp_path):
    board = rig_holding({"unicode12.bin": bytes(65536 * 24)})
    games = [lesson(tmp_path, number) for number in range(40)]
    flash(board, tmp_path, pupil_games=games[:10])
    for number, game in [*enumerate(games), (0, games[0])][10:]:
        assert send(board, game, tmp_path) == f"game {number}"


@pytest.mark.soak
def test_a_file_that_the_interpreter_cannot_open_is_saved_in_an_image_of_the_drive(tmp_path):
    image = flash_holding({"gbk.py": b"homework"})
    drive = Drive(image)
    *long_name, short_name = drive._file("gbk.py")
    image[long_name[0]] = 0xE5
    image[short_name : short_name + 8] = b"\x81\x82\x83\x84    "  # lower case to FatFs, which never finds it
    board = rig_holding(flash=image)
    assert "drive.img" in flash(board, tmp_path)
    assert zipfile.ZipFile(next(tmp_path.glob("*/*.zip"))).read("drive.img") == image
    assert b"homework" in files_on(board).values()


@pytest.mark.soak
@pytest.mark.parametrize("point", range(CUTS))
def test_a_power_cut_anywhere_in_an_install_is_repaired(point, tmp_path, install_ms):
    board = rig_holding(OWNERS | {"main.py": b"# quiet"})
    before = files_on(board)
    cut_ms = board.ms + install_ms * (point + 0.5) / CUTS
    cut_power(board, lambda: board.ms >= cut_ms, partial(flash, board, tmp_path))
    flash(board, tmp_path)
    assert_whole(board, before)
    restore(board, tmp_path)
    assert (files_on(board), lost_clusters(board)) == (before, 0)


@pytest.mark.soak
@pytest.mark.parametrize("point", range(10))
def test_a_pulled_cable_is_repaired_while_the_board_runs_on(point, tmp_path, install_ms):
    board = rig_holding(OWNERS | {"main.py": b"# quiet"})
    before = files_on(board)
    board.at(board.ms + install_ms * (point + 0.3) / 10, board.unplug)
    with pytest.raises(MeowcadeError):
        flash(board, tmp_path)
    board.plug()
    switch_on(board)
    flash(board, tmp_path)
    assert_whole(board, before)
    restore(board, tmp_path)
    assert (files_on(board), board.faults) == (before, [])


@pytest.fixture(scope="module")
def install_ms(tmp_path_factory):
    board = rig_holding(OWNERS | {"main.py": b"# quiet"})
    began_ms = board.ms
    with shipping(fresh_firmware()):
        flash(board, tmp_path_factory.mktemp("backups"))
    return board.ms - began_ms


@pytest.mark.soak
def test_four_rigs_flash_at_once_with_a_fifth_port_dead(meowcade):
    with ExitStack() as stack:
        rigs = [stack.enter_context(served_rig(OWNERS)) for _ in range(4)]
        dead = FakeDevice(silent_after=0)
        stack.enter_context(attached(dead))
        code, said = meowcade("flash", *(word for rig in [*rigs, dead] for word in ("--port", rig.port)))
        assert (code, "4 done, 1 failed" in said, f"FAILED {dead.port}" in said) == (1, True, True), said
        for rig in rigs:
            assert {path: rig.drive.get(path) for path in fresh_firmware()} == fresh_firmware()
            assert not our_faults(rig.faults)
