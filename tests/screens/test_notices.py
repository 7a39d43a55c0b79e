"""The screens that only a teacher, a mistake or a fault brings up."""

from meowcade.classroom.cards import BUILT_IN, settings_bytes
from meowcade.classroom.class_settings import ClassSettings
from meowcade_firmware.console.receiving import receive_game
from meowcade_firmware.console.session import Console
from meowcade_firmware.console.settings import SETTINGS_PAGE
from meowcade_firmware.engine.board import LEFT, UP, A
from meowcade_firmware.engine.crash import guarded
from meowcade_firmware.engine.drawing.palette import PALETTE
from meowcade_firmware.tools.done import show_done
from meowcade_firmware.tools.self_test import SelfTest
from meowcade_sim.board import create
from support.console import play
from support.lab import lab_with, study_of
from support.pictures import assert_match


def test_a_crash(tmp_path):
    faulty = {}
    exec(compile("def run(board):\n    return [][0]", "games/asteroids/rules.py", "exec"), faulty)
    with create() as board:
        assert not guarded(board, faulty["run"])
        assert_match({"crash": board.screenshot()}, tmp_path)


def test_the_self_test(tmp_path):
    with create() as board:
        board.display.set_palette(PALETTE)
        test = SelfTest(board)
        for held in A, UP, LEFT:
            board.buttons.hold(held)
            test.tick()
        test.draw()
        assert_match({"self-test": board.screenshot()}, tmp_path)


def test_the_end_of_flashing(tmp_path):
    with create() as board:
        board.display.set_palette(PALETTE)
        show_done(board)
        assert_match({"flashed": board.screenshot()}, tmp_path)


def test_the_wait_for_a_game(tmp_path):
    with create() as board:
        receive_game(Console(board))
        assert_match({"receiving": board.screenshot()}, tmp_path)


def test_a_pupils_error(tmp_path):
    (tmp_path / "share.py").write_text("from meowcade.kit import *\nfriends = []\nafter(0.1, lambda: 6 / len(friends))")

    def script(player):
        yield from player.tap(A)
        yield from player.until("waiting")
        assert_match({"pupil-error": player.board.screenshot()}, tmp_path)

    play(tmp_path, script, ClassSettings(start="share", pupil_games=[tmp_path / "share.py"]))


def test_a_boards_name_in_the_menu(tmp_path):
    with create(folder=tmp_path) as board:
        board.store.store_save(settings_bytes(BUILT_IN.values(), board_name="Year 7 table 12"), SETTINGS_PAGE)

    def script(player):
        yield from player.wait(30)
        assert_match({"menu-named": player.board.screenshot()}, tmp_path)

    play(tmp_path, script)


def test_a_study_that_waits_for_the_pc_and_then_ends(tmp_path):
    screens = {}

    def shoot(name):
        screens[name] = lab.end.board.screenshot()

    with lab_with(study_of([{"action": "blackscreen", "duration": 100}], tmp_path), tmp_path / "run") as lab:
        lab.at(500, lab.end.unplug)
        lab.at(90_000, shoot, "study-paused")
        lab.at(90_100, lab.end.plug)
        lab.run()
        shoot("study-thanks")
    assert_match(screens, tmp_path)
