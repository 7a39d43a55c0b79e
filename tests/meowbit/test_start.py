"""From power-on to the menu, and the question that finds a panel's mode on the way."""

import pytest
from PIL import Image

from meowcade.firmware.startup import launch_code
from meowcade_firmware.engine.drawing.canvas import GLYPH_PITCH
from meowcade_firmware.engine.drawing.font import FONT
from support.flashed import flashed_rig
from support.meowbit import PLAIN_MODE, TABLE_MODE, panel_file
from support.rig import needs_rig, our_faults

pytestmark = needs_rig

NIGHT = bytes((8, 16, 48))  # behind the menu
READING_MS = 600
FLASH_ACR = 0x40023C00
HZ_A_WAIT_STATE = 30_000_000  # from 2.7 V up


def in_menu(rig):
    return all(abs(seen - wanted) < 4 for seen, wanted in zip(rig.pixels()[-3 * 160 * 20 :], NIGHT, strict=False))


def prompt(rig):
    """What the foot of the screen says, if it is one of the two prompts."""
    foot = Image.frombytes("RGB", (160, 128), rig.pixels()).crop((32, 108, 128, 124)).convert("L")
    columns = bytes(sum((foot.getpixel((2 * x, 2 * y)) > 200) << y for y in range(8)) for x in range(48))
    for text in "Press UP", "Press A":
        glyphs = b"".join(FONT[5 * (ord(letter) - 32) :][:5].ljust(GLYPH_PITCH, b"\0") for letter in text)
        if columns.strip(b"\0") == glyphs.strip(b"\0"):
            return text
    return None


def asking(ignores_rgbset, after_flashing=False):
    rig = flashed_rig(ignores_rgbset=ignores_rgbset)
    if after_flashing:
        rig.soft_reset()
        rig.start(launch_code("meowbit", "done"))
    while not prompt(rig):
        assert rig.ms < 3000
        rig.run_for(50)
    return rig


def saved_mode(rig):
    rig.soft_reset()
    return eval(rig.exec("import meowbit_wiring, meowbit_panel\nprint(meowbit_panel.read_panel())"))


def test_the_light_comes_on_over_black_and_the_panel_has_its_waits():
    rig = flashed_rig(panel_file())
    rig.run_until(lambda: rig.panel["awake"])
    awake_ms = rig.ms
    assert awake_ms - rig.events_on("PB10")[-1].ms >= 120
    rig.run_until(lambda: rig.panel["colmod"] == 5)
    assert rig.ms - awake_ms >= 120 and not rig.backlight
    rig.run_until(lambda: rig.backlight)
    assert not any(rig.pixels())
    rig.run_for(600)
    assert in_menu(rig) and not our_faults(rig.faults)


def test_the_flash_has_the_wait_states_that_the_clock_needs_and_keeps_its_caches():
    rig = flashed_rig(panel_file())
    rig.run_until(lambda: rig.backlight)
    assert rig.peek(FLASH_ACR) == 0x700 | (rig.counters["cpu_hz"] - 1) // HZ_A_WAIT_STATE


@pytest.mark.parametrize("after_flashing", [False, True])
@pytest.mark.parametrize(("ignores_rgbset", "key", "mode"), [(False, "UP", TABLE_MODE), (True, "A", PLAIN_MODE)])
def test_the_key_that_the_panel_shows_saves_its_mode(ignores_rgbset, key, mode, after_flashing):
    rig = asking(ignores_rgbset, after_flashing)
    assert prompt(rig) == f"Press {key}"
    rig.press(key, rig.ms + READING_MS, 80)
    rig.run_for(2300)
    assert in_menu(rig) and saved_mode(rig) == mode
    rig.power_off()
    rig.power_on()
    rig.run_for(1200)
    assert in_menu(rig) and not our_faults(rig.faults)


@pytest.mark.parametrize(
    "presses",
    [
        [],
        [("B", READING_MS)],
        [("UP", 100)],
        [("UP", READING_MS), ("UP", READING_MS + 200)],
        [("UP", READING_MS), ("A", READING_MS + 5)],
        [("LEFT", READING_MS), ("UP", READING_MS + 100)],
    ],
    ids=["none", "another key", "too soon to have read it", "twice", "two keys", "after another"],
)
def test_any_other_answer_leaves_plain_mode_and_right_colours(presses):
    rig = asking(True)
    for key, after_ms in presses:
        rig.press(key, rig.ms + after_ms, 60)
    rig.run_for(1800 if presses else 3600)
    assert in_menu(rig) and saved_mode(rig) == b""


def test_a_study_that_interrupts_the_question_is_not_asked_it():
    rig = asking(False)
    rig.soft_reset()
    rig.start(launch_code("meowbit", "study"))
    rig.run_for(1000)
    assert not prompt(rig) and not our_faults(rig.faults)
