"""What the console does for a pupil's game: getting out of loops, pace, text, memory and the saved value."""

import ast
import re
from unittest.mock import DEFAULT, Mock

import pytest

from meowcade.classroom.games import letters, memory
from meowcade.classroom.games.checking import check_game
from meowcade.classroom.games.pools import sure_singles
from meowcade.classroom.games.watching import Saves
from meowcade_firmware.console import growing_canvas, session
from meowcade_firmware.console.growing_canvas import GrowingCanvas
from meowcade_firmware.engine.board import MENU
from meowcade_firmware.engine.drawing.canvas import END
from meowcade_firmware.engine.pool import words
from support.games import GamesRig, art, large_game, prepared, simulate
from support.rig import needs_rig

KIT = "from meowcade.kit import *\n"
TICK = KIT + "import time\n@on_tick\ndef tick():\n    print('in')\n"
STUCK = {
    "nested": "    while True:\n        for n in range(game.score + 5000): pass\n",
    "caught": "    while True:\n        try: tick.x\n        except: pass\n",
    "sleeping": "    while True:\n        time.sleep(5)\n",
    "counting": "    for n in range(10 ** 9):\n        pass\n",
}
GAUGE = "\nimport gc\n@after(0.2)\ndef gauge():\n    gc.collect()\n    print('free', gc.mem_free())\n"
CROWD = KIT + "dots = Pool('55', 30, edge=BOUNCE)\nrows = [[n] * 20 for n in range(20)]\n"
CROWD_OF_512 = f"""{KIT}import random
COUNT = 512
balls = Pool({art(8, 8, 1)}, size=COUNT, edge=BOUNCE)
for n in range(COUNT):
    balls.add(random.randint(8, 150), random.randint(8, 120), random.randint(-60, 60), random.randint(-60, 60))
"""
GAMES = {
    **{name: TICK + body for name, body in STUCK.items()},
    "dice": KIT + "import random\nprint('dice', random.getrandbits(24))\n",
    "slow": TICK + "    time.sleep(0.1)\n@on_draw\ndef draw(canvas): print('drawn')\n",
    "hiccups": KIT + "@every(0.2)\ndef work():\n    for n in range(4000): pass\nevery(2, lambda: print('lap'))\n",
    "growing": TICK.replace("print('in')", "trail.append([0.5] * 30)") + "trail = []\n",
    "saving": KIT + "print('had', game.saved)\ngame.saved += 7\nafter(0.1, game.lose)\n",
    "crowd": CROWD + GAUGE,
    "accented-map": KIT
    + f"TILE = {art(8, 8, 1)}\nlevel = TileMap('''\\n  é.ß#  \\n  .ß\\n''', {{'é': TILE, 'ß': TILE}})\n"
    "print('map', level.width, level.height, *[level.get(8 * x, 0) for x in range(4)], level.get(8, 8))\n",
    "512": CROWD_OF_512,
    "large-saving": large_game(26) + "print('had', game.saved)\ngame.saved += 7\nafter(0.1, game.lose)\n",
    "large": large_game() + "after(1, game.lose)\n",
}


@pytest.fixture(scope="module")
def rig():
    return GamesRig({name: prepared(source) for name, source in GAMES.items()})


@pytest.mark.parametrize("name", STUCK)
def test_menu_gets_out_of_a_loop_in_the_simulator(name):
    told = simulate(prepared(GAMES[name]), on_print=lambda board, text: board.buttons.tap(MENU))
    assert told.startswith("in\nerror 6: This loop never ends.")


@needs_rig
@pytest.mark.parametrize("name", ["nested", *(pytest.param(name, marks=pytest.mark.soak) for name in list(STUCK)[1:])])
def test_menu_gets_out_of_a_loop_on_the_board(rig, name):
    rig.start(name)
    assert rig.wait_for("in\n")
    rig.rig.press("MENU", hold_ms=30)
    assert rig.wait_for("line 6: This loop never ends.", 2000)


@pytest.mark.parametrize("allowed", range(4))
def test_a_canvas_that_has_no_memory_to_grow_still_keeps_to_its_arrays(monkeypatch, allowed):
    canvas = GrowingCanvas(2, b"")
    monkeypatch.setattr(growing_canvas, "words", Mock(wraps=words, side_effect=[DEFAULT] * allowed + [MemoryError]))
    with pytest.raises(MemoryError):
        canvas.grow()
    canvas.clear()
    for left in range(5):
        canvas.rect(left, 0, 1, 1, 1)
    assert canvas.overflows and canvas.shapes[END] == len(canvas.shapes) and canvas.shown is not canvas.shapes


def test_an_error_in_one_frames_drawing_is_not_passed_over():
    source = KIT + "divisors = [0]\n@on_draw\ndef draw(canvas):\n    if divisors: 1 // divisors.pop()\n"
    assert "divided by 0" in simulate(prepared(source))


@pytest.mark.parametrize("owner", ["game", "camera", "Sprite", "Pool", "TileMap"])
def test_the_simulator_forgets_the_values_that_an_earlier_game_put_on_the_kit(owner):
    question = f"print(hasattr({owner}, 'treasure'))\n"
    assert simulate(prepared(f"{KIT}{owner}.treasure = 3\n{question}")) == "True\n"
    assert simulate(prepared(KIT + question)) == "False\n"


def test_the_memory_of_the_program_that_runs_the_simulator_is_not_the_games():
    caller = {"simulate": simulate, "game": prepared(KIT + "cat = Sprite('5')\n"), "ballast": bytearray(100_000)}
    assert eval("simulate(game, 70)", caller) == ""


def test_menu_pauses_a_game_that_is_only_sleeping():
    assert (
        simulate(prepared(TICK + "    time.sleep(60)\n"), on_print=lambda board, _: board.buttons.tap(MENU)) == "in\n"
    )


@needs_rig
def test_a_slow_game_draws_every_step(rig):
    rig.start("slow")
    assert rig.wait_for("(in\ndrawn\n){5}")


@needs_rig
def test_a_game_makes_up_for_a_long_step_now_and_then(rig):
    rig.start("hiccups")
    assert rig.wait_for("lap")
    began_ms = rig.rig.ms
    assert rig.wait_for("lap") and rig.rig.ms - began_ms == pytest.approx(2000, abs=50)


@needs_rig
def test_a_list_that_grows_is_blamed_on_both(rig):
    rig.start("growing")
    assert rig.wait_for("line 5: The game ran out of memory")
    assert simulate(prepared(GAMES["growing"]), 300).startswith("error 5: The game ran out of memory")


@needs_rig
def test_random_numbers_follow_from_when_the_player_starts(rig):
    rolls = set()
    for wait_ms in 300, 400:
        rig.start("dice", at_once=False)
        assert rig.wait_for("dice")
        rig.wait(wait_ms)
        rig.rig.press("A", hold_ms=30)
        rolls.add(rig.wait_for(r"dice (\d+)\n")[1])
    assert len(rolls) == 2


@needs_rig
@pytest.mark.parametrize("name", ["saving", "large-saving"])
def test_the_saved_value_is_kept_as_soon_as_the_game_ends(rig, name):
    for had in 0, 7:
        rig.start(name)
        assert rig.wait_for(f"had {had}\n"), rig.heard
        rig.wait(1500 if had else 3000)  # the first save makes the file, which the installer would have done


@needs_rig
def test_the_memory_figure_is_near_the_boards_and_never_much_above_it(rig, tmp_path):
    (tmp_path / "crowd.py").write_text(GAMES["crowd"], "utf-8")
    (row,) = [line for line in check_game(tmp_path / "crowd.py") if line.startswith("Free")]
    rig.start("crowd")
    real = int(rig.wait_for(r"free (\d+)\n")[1]) - memory.SCREENS_BYTES
    assert real - 3000 < 1000 * float(row.split()[1]) < real + 600


@needs_rig
def test_512_sprites_play_pause_and_go_on(rig):
    assert simulate(prepared(GAMES["512"]), 70) == ""
    rig.start("512")
    rig.wait(4500)
    for is_playing in True, False, True:
        before = rig.rig.pixels()
        rig.wait(300)
        assert (rig.rig.pixels() != before) == is_playing and rig.heard == ""
        rig.rig.press("MENU", hold_ms=200)
        rig.wait(1000)


@needs_rig
@pytest.mark.soak
def test_512_sprites_open_however_the_heaps_gaps_fall():
    variables = [f"spare_{number} = 0\n" for number in range(16)]
    games = {f"game{count}": prepared(CROWD_OF_512 + "".join(variables[:count])) for count in range(len(variables))}
    rig = GamesRig(games)
    for name in games:
        rig.start(name)
        rig.wait(3000)
        assert rig.heard == "" and any(rig.rig.pixels()), name


def test_a_game_that_leaves_no_room_for_its_screens_does_without(monkeypatch):
    for screen in "_title", "_pause_or_end":
        monkeypatch.setattr(session, screen, Mock(side_effect=MemoryError))
    source = KIT + "@on_tick\ndef tick():\n    game.score += 1\n    print(game.score)\n"

    def press(board, text):
        if text == "2":
            board.buttons.tap(MENU)

    assert simulate(prepared(source), on_print=press, at_once=False) == "1\n2\n"
    assert session._title.called and session._pause_or_end.called


@needs_rig
def test_a_large_game_fits_with_its_screens_and_can_be_played_again(rig):
    assert simulate(prepared(GAMES["large"]), 70) == ""
    rig.start("large", at_once=False)
    pictures = set()
    for wait_ms in 5500, 4000, 4500:  # the title, the game to its end, and the same again
        rig.wait(wait_ms)
        pictures.add(rig.rig.pixels())
        rig.rig.press("A", hold_ms=200)
    assert rig.heard == "" and len(pictures) == 3
    rig.wait(4500)
    rig.rig.press("B", hold_ms=200)  # the console's own code is whole after the borrowed memory has gone back
    rig.wait(2000)
    assert rig.heard == "" and rig.rig.pixels() not in pictures


@needs_rig
def test_a_map_may_have_letters_beyond_ascii(rig):
    printed = "map 32 16 é . ß # ß\n"
    rig.start("accented-map")
    assert rig.wait_for(re.escape(printed)) and simulate(prepared(GAMES["accented-map"])) == printed


def test_every_letter_of_europes_latin_alphabets_has_a_glyph_of_its_own():
    accented = "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýÿþßāăąćčďđēėęěğīįłľńňőœřśşšșťțūůűųźżž"
    glyphs = [letters._glyph(letter) for letter in accented + "ÀÄÅÇÉÑÖØÜŁŠŽİ"]
    assert all(glyphs) and len(set(glyphs)) == len(glyphs)


def test_a_save_is_noticed_once_it_has_settled(tmp_path, monkeypatch):
    monkeypatch.setattr("meowcade.classroom.games.watching.SETTLE_S", 0)
    game = tmp_path / "game.py"
    game.write_bytes(b"1")
    saves = Saves(game)
    game.unlink()
    assert [saves.changed(), saves.changed()] == [False, False]
    game.write_bytes(b"22")
    assert [saves.changed() for _ in range(3)] == [False, True, False]


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("a, b = Sprite('1'), Sprite('2')", 2),
        ("N = 4\nfor n in range(N + 1):\n    for side in 1, 2: Sprite('1')", 10),
        ("row = [Sprite('1') for n in range(500)]", 100),
        ("row = [Sprite('1') for n in range(9) if n]\nif row: Sprite('1')\ndef f(): Sprite('1')", 0),
    ],
)
def test_the_single_sprites_that_are_sure_to_be_made_are_counted(source, count):
    assert sure_singles(ast.parse(source)) == count
