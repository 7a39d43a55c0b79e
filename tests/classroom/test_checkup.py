"""`doctor` on the rig, with a person who looks at the screen and answers truly."""

import sys
from types import SimpleNamespace

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from meowcade.classroom.checkup import examination, meowbit
from meowcade.classroom.checkup.panel import SeenPicture, Setting, find_setting, save_setting, saved_setting
from meowcade.devices.connection import Connection
from meowcade.firmware import bundle
from meowcade_firmware.tools.self_test import REPORT
from support.lab import _flashed
from support.meowbit import PLAIN_MODE
from support.rig import needs_rig, our_faults
from support.served import fresh_firmware
from support.wired import PORT, files_on, rig_holding, switch_on, wired

BUTTONS = ("LEFT", "RIGHT", "UP", "DOWN", "A", "B", "MENU")


def sight_of(rig):
    rig.run_for(100)
    screen = Image.frombytes("RGB", (160, 128), rig.pixels())
    if len(screen.crop((8, 7, 50, 11)).getcolors()) > 1:
        return SeenPicture.NOISE
    bars = [screen.getpixel((x, 8)) for x in (30, 80, 130)]
    if not all(bar[index] == max(bar) > 200 for index, bar in enumerate(bars)):
        return SeenPicture.COLOURS
    sides = [screen.getpixel(place) for place in ((0, 64), (159, 64), (80, 0), (80, 127))]
    return SeenPicture.RIGHT if set(sides) == {(255, 255, 255)} else SeenPicture.SHIFTED


@pytest.fixture
def rig(tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "ARCHIVE", tmp_path / "firmware.zip")
    bundle.write_archive({"meowbit": fresh_firmware()}, bundle.ARCHIVE)
    monkeypatch.chdir(tmp_path)
    board = rig_holding(flash=_flashed())
    with wired(board):
        yield board
    assert not our_faults(board.faults)


@pytest.fixture
def person(rig, monkeypatch):
    """Gives the answers typed so far."""
    answers = []

    def prompt(_):
        answers.append(sight_of(rig))
        return f" {list(SeenPicture).index(answers[-1]) + 1}"

    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr(typer, "prompt", prompt)
    return answers


def setting_on(rig):
    with Connection(PORT) as connection:
        return saved_setting(connection)


def sight_with_the_saved_setting(rig):
    rig.open_port()
    rig.soft_reset()
    rig.start("import launcher\nfrom meowbit_wiring import create\nlauncher.self_test(create())")
    rig.read_until(bytes([REPORT]))
    return sight_of(rig)


def report(folder):
    (path,) = folder.glob("doctor-*.txt")
    return {line[:16].strip(): line[17:] for line in path.read_text(encoding="utf-8").splitlines()[3:]}


@needs_rig
def test_a_sound_board_passes_every_check_after_one_question(rig, person, meowcade, tmp_path, monkeypatch):
    echo = typer.echo

    def press_when_told(message):
        echo(message)
        if str(message).startswith("Press: left"):
            for index, button in enumerate(BUTTONS):
                rig.press(button, rig.ms + 50 * index, 30)

    monkeypatch.setattr(typer, "echo", press_when_told)
    code, said = meowcade("doctor", "--port", PORT)
    rows = report(tmp_path)
    assert (code, person, setting_on(rig)) == (0, [SeenPicture.RIGHT], Setting(uses_table=True)), said
    for subject in "Screen", "Bus speed", "Borrowed memory", "Stack margin", "Frame rate", "Buttons":
        assert rows[subject].startswith("OK")


@needs_rig
@pytest.mark.parametrize(
    ("glass", "expected"),
    [
        pytest.param({"ignores_rgbset": 1}, Setting(), marks=pytest.mark.soak),
        pytest.param(
            {"fastest_hz": 15_000_000, "swaps_red_and_blue": 1}, Setting(True, 1, 0x68), marks=pytest.mark.soak
        ),
        ({"offset_x": 2, "offset_y": 1, "ignores_rgbset": 1}, Setting(offset_x=2, offset_y=1)),
    ],
)
def test_another_make_of_panel_gets_the_setting_that_suits_it(rig, person, meowcade, monkeypatch, glass, expected):
    rig.power_off()  # or it would keep the table that it took as it started
    for name, value in glass.items():
        setattr(rig.glass, name, value)
    switch_on(rig)
    monkeypatch.setattr(examination, "LEAST_FPS", {})  # to save time
    code, said = meowcade("doctor", "--port", PORT, "--seconds", 0.1)
    assert (code, setting_on(rig)) == (0, expected), said
    rig.power_off()
    switch_on(rig)
    assert sight_with_the_saved_setting(rig) is SeenPicture.RIGHT


@needs_rig
def test_a_question_that_is_broken_off_changes_nothing_and_leaves_the_right_colours(rig, meowcade, monkeypatch):
    def break_off(_):
        raise typer.Abort

    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr(typer, "prompt", break_off)
    assert meowcade("doctor", "--port", PORT)[0] != 0
    assert setting_on(rig) is None
    assert sight_with_the_saved_setting(rig) is SeenPicture.RIGHT


@needs_rig
def test_the_mode_can_be_set_with_no_question(rig, meowcade, tmp_path):
    for mode in "table", "plain":
        assert meowcade("doctor", "--port", PORT, "--panel", mode, "--seconds", 0)[0] == 0
        assert setting_on(rig) == Setting(uses_table=mode == "table")
    assert bytes(Setting()) == PLAIN_MODE


@needs_rig
def test_another_image_is_reported_and_the_other_checks_go_on(rig, meowcade, tmp_path, monkeypatch):
    monkeypatch.setattr(examination, "LEAST_FPS", {"impact-12": 55})
    monkeypatch.setattr(sys, "stdin", None)
    rig.power_off()
    rig.rom[:] = rig.rom.replace(b"-1433-g", b"-1558-g")
    switch_on(rig)
    assert meowcade("doctor", "--port", PORT, "--seconds", 0.1)[0] == 1
    rows = report(tmp_path)
    assert rows["Borrowed memory"].startswith("PROBLEM") and "meowpy.uf2" in rows["Borrowed memory"]
    assert rows["Screen"].startswith("untested") and rows["Buttons"].startswith("untested")


@needs_rig
def test_each_measurement_can_fail(rig, monkeypatch):
    monkeypatch.setitem(meowbit._BORROWED, "the flash's cache", (0x20000000, 2048))  # the interpreter's own variables
    monkeypatch.setattr(meowbit, "STUDY_STACK_BYTES", 5000)
    with Connection(PORT) as connection:
        findings = list(meowbit.check_hardware(connection, Setting(bus_shift=1)))
    assert [finding.verdict for finding in findings[:3]] == ["PROBLEM"] * 3


@needs_rig
@pytest.mark.parametrize("cuts", [3, pytest.param(40, marks=pytest.mark.soak)])
def test_a_power_cut_while_a_setting_is_saved_harms_nothing_else(rig, cuts):
    old, new = Setting(True), Setting(False, 1, 0xA8, 1, 2)
    with Connection(PORT) as connection:
        save_setting(connection, old)
    flash, files = bytes(rig.flash), files_on(rig) | {"meowcade/panel.dat": None}
    found = set()
    for cut in range(cuts):
        rig.open_port()
        rig.soft_reset()
        rig.exec("from meowbit_wiring import create\nboard = create()\nimport meowbit_panel")
        erases = rig.counters["flash_erases"]
        rig.start(f"meowbit_panel.save_panel(board.store, {bytes(new)!r})")
        rig.run_until(lambda erases=erases: rig.counters["flash_erases"] > erases)
        rig.run_for(10 + 60 * cut / (cuts - 1))
        rig.power_off()
        assert files_on(rig) | {"meowcade/panel.dat": None} == files
        switch_on(rig)
        found.add(setting_on(rig))
        rig.power_off()
        rig.flash[:] = flash
        switch_on(rig)
    assert new in found and found <= {old, new, None}


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.sampled_from(SeenPicture), min_size=1, max_size=6))
def test_the_questions_end_and_only_a_setting_that_looked_right_is_chosen(answers):
    asked = []

    def look(setting):
        asked.append(setting)
        assert len(asked) < 40
        return answers[len(asked) % len(answers)]

    found, tried = find_setting(look)
    assert found == (tried[-1][0] if tried[-1][1] is SeenPicture.RIGHT else None)
