"""The other boards answer the bell too, so that `send` need not wait for them. Then it stops them as usual."""

import pytest

from meowcade.devices.connection import IDENTIFY
from meowcade.firmware.startup import launch_code
from meowcade_firmware.console.receiving import BELL, GREETING
from pico_rig import needs_pico
from support.badge import flashed_badge, needs_badge, shows_menu
from support.pico import flashed_pico

pytestmark = pytest.mark.soak


def assert_answers(rig, interpreter):
    rig.write(bytes([BELL]))
    rig.read_until(f"{GREETING}\r\n>".encode())
    rig.write(f"import sys\n{IDENTIFY}\x04".encode())
    assert rig.read_until(b"\x04\x04>").startswith(f"OK({interpreter!r}, ".encode())
    rig.enter_raw_repl()
    assert rig.exec("print(7)").strip() == "7"


@needs_pico
def test_a_pico():
    with flashed_pico() as pico:
        pico.start(launch_code("pico", "console"))
        pico.run_for(3500)
        assert_answers(pico, "micropython")


@needs_badge
def test_a_pybadge():
    rig = flashed_badge()
    rig.run_until(lambda: shows_menu(rig), 15_000)
    assert_answers(rig, "circuitpython")
