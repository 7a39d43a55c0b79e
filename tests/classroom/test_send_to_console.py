"""`send` to a Meowbit whose console is running, on the rig."""

import base64
import itertools
from functools import partial
from unittest import mock

import pytest

from meowbit_rig.drive import Drive
from meowcade.classroom.choices import pupil_game
from meowcade.classroom.collect import read_board
from meowcade.classroom.install import Order, flash_board
from meowcade.classroom.send import lines_from, send_game
from meowcade.devices.connection import Connection
from meowcade.devices.unfinished import UnfinishedRunError
from meowcade.errors import MeowcadeError
from support.badge import EXAMPLES, LESSONS
from support.lab import RigEnd, lab_with, study_of
from support.rig import needs_rig, our_faults
from support.served import fresh_firmware, shipping
from support.wired import PORT, cut_power, files_on, rig_holding, wired

pytestmark = needs_rig

KIT = "from meowcade.kit import *\n"
HELLO = KIT + "print('hello')\n"
GAUGE = "\nimport gc\nfrom meowcade.kit import after\nafter(0.05, lambda: print(gc.collect() or gc.mem_free()))\n"
COUNTING = KIT + "print('had', game.saved)\ngame.saved += 1\nafter(0.1, game.lose)\n"
CUTS = 12


@pytest.fixture(scope="module", autouse=True)
def fresh():
    with shipping(fresh_firmware()):
        yield


@pytest.fixture(scope="module")
def flashed(fresh, tmp_path_factory):
    board = rig_holding()
    with wired(board):
        flash_board(PORT, Order(tmp_path_factory.mktemp("backups")), lambda *_: None)
    board.run_for(600)
    board.press("UP", hold_ms=50)  # which answers its question
    board.run_for(1500)
    return bytes(board.flash)


@pytest.fixture
def board(flashed):
    board = rig_holding(flash=flashed)
    board.run_for(1000)
    yield board
    assert not our_faults(board.faults)


@pytest.fixture
def send(board, tmp_path):
    def send(name, source, in_console=True):
        """Returns the first line that the game printed."""
        (path := tmp_path / f"{name}.py").write_text(source, "utf-8")
        with wired(board), Connection(PORT, gently=True) as connection:
            send_game(connection, pupil_game(path), tmp_path / "backups", replacing=True)
            assert connection.in_console == in_console
            return next(filter(None, itertools.islice(lines_from(connection), 1000)))

    return send


def sources_on(board):
    with wired(board):
        return [source.decode() for source in read_board(PORT).games.values()]


def tap(board, button, then_ms=700):
    board.press(button, hold_ms=40)
    board.run_for(then_ms)


def test_only_the_games_and_the_menu_are_written_and_a_may_be_held(board, send):
    before, system = files_on(board), bytes(board.flash[: Drive(board.flash).data])
    board.press("A")
    board.run_for(1500)
    assert send("hello", HELLO) == "hello"
    changed = {path for path, _ in files_on(board).items() ^ before.items()}
    assert changed == {"meowcade/games.dat", "meowcade/scores.dat"} and board.flash[: len(system)] == system


def test_it_is_heard_on_every_screen(board, send):
    assert send("first", HELLO) == "hello"
    tap(board, "MENU")
    assert send("paused", KIT + "game.score = 5\nprint('scored')\nafter(0.1, game.lose)\n") == "scored"
    board.run_for(2500)
    tap(board, "A")  # to the initials
    assert send("faulty", KIT + "after(0.1, lambda: [][0])\n").startswith("!Oops line 2")
    assert send("last", HELLO) == "hello"


def test_a_game_that_is_stuck_is_stopped_the_hard_way(board, send):
    assert send("stuck", KIT + "@on_tick\ndef tick():\n    print('in')\n    while True: pass\n") == "in"
    assert send("hello", HELLO, in_console=False) == "hello"


def test_the_menu_has_the_new_game(board, send):
    assert send("hello", HELLO) == "hello"
    board.open_port()
    for button in "MENU", "DOWN", "DOWN", "A", "A":
        tap(board, button, 1000)
    assert board.read() == b"hello\r\n"


@pytest.mark.parametrize("gently", [False, True])
def test_a_study_that_is_running_is_left_alone(gently, tmp_path):
    def try_to_get_in():
        with wired(lab.end.board), pytest.raises(UnfinishedRunError):
            Connection(PORT, gently=gently)
        lab.end.board.open_port()
        tried.append(lab.end.ms)

    tried = []
    with lab_with(study_of([{"action": "blackscreen", "duration": 3}], tmp_path), tmp_path / "run", RigEnd) as lab:
        lab.at(1000, try_to_get_in)
        summary = lab.run()
    assert tried and len(lab.rows("frames")) == summary.frames == 188


def test_what_a_sent_game_saves_is_kept_beside_the_new_menu(board, send):
    for count in range(3):
        assert send("counter", COUNTING + f"version = {count}\n") == f"had {count}"
        board.run_for(1500)
    assert sources_on(board) == [COUNTING + "version = 2\n"]


@pytest.mark.parametrize("rounds", [1, pytest.param(6, marks=pytest.mark.soak)])
def test_a_game_finds_the_same_room_whatever_was_sent_before(board, send, rounds):
    lessons = {name: (EXAMPLES / f"{name}.py").read_text("utf-8") + GAUGE for name in LESSONS}
    free = []
    for turn, name in enumerate(rounds * LESSONS):
        assert send(name, lessons[name]).isdigit()
        board.run_for(300 + 170 * turn)
        free.append(int(send("gauge", KIT + GAUGE)))
    assert max(free) - min(free) < 300, free


def test_the_menu_comes_back_if_the_pc_goes_away(board):
    menu = board.pixels()
    with wired(board), Connection(PORT, gently=True) as connection:
        assert connection.in_console
    board.run_for(4000)
    assert board.pixels()[-480:] != menu[-480:]
    board.run_for(2500)
    assert board.pixels()[-480:] == menu[-480:]


def test_the_pc_notices_when_the_console_that_started_by_itself_stops(board, tmp_path):
    (path := tmp_path / "hello.py").write_text(HELLO, "utf-8")
    with wired(board), Connection(PORT, gently=True) as connection:
        send_game(connection, pupil_game(path), tmp_path)
        board.at(board.ms + 1500, board.write, b"\x03")
        lines = list(itertools.islice(lines_from(connection), 1000))
    assert len(lines) < 1000 and list(filter(None, lines)) == ["hello"]


@pytest.mark.soak
@pytest.mark.parametrize("point", range(CUTS))
def test_a_power_cut_leaves_the_old_game_or_the_new(board, send, point):
    assert send("game", HELLO) == "hello"
    others = {path: data for path, data in files_on(board).items() if not path.endswith(("games.dat", "scores.dat"))}
    cut_ms = board.ms + 150 + 25 * point
    cut_power(board, lambda: board.ms >= cut_ms, partial(send, "game", HELLO + "new = 1\n"))
    assert others.items() <= files_on(board).items()
    assert sources_on(board) in ([HELLO], [HELLO + "new = 1\n"])


@pytest.mark.soak
def test_a_cable_pulled_in_mid_write_leaves_the_board_playing(board, send):
    menu = board.pixels()
    write = board.write

    def pulled_after_a_block(data):
        write(data)
        if len(data) == len(base64.b64encode(bytes(512))):
            board.at(board.ms + 3, board.unplug)

    with mock.patch.object(board, "write", pulled_after_a_block), pytest.raises(MeowcadeError):
        send("game", (EXAMPLES / "chase.py").read_text("utf-8"))
    board.run_for(40_000)
    assert board.pixels()[-480:] == menu[-480:]
    board.plug()
    board.run_for(1000)
    assert send("game", HELLO) == "hello"
