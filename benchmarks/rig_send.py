"""Times `meowcade send` from the command's start until the game's first frame is whole, on a rig kept to real time.

It sends the lessons' games, or else the files that it is given. Run `make firmware` first.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).parents[1] / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "rig")]

from support.badge import EXAMPLES, LESSONS
from support.served import served_rig

ROUNDS = 5
MEOWCADE = sys.executable, "-m", "meowcade"
SCREEN_PIXELS = 160 * 128
OPENING_S = 1.5  # longer than any lesson's game takes
PAUSING_S = 0.5


def seconds_until_playing(rig, sending, began_s, screens):
    """The game's first frame is the last of that many whole screens that follow the PC's last word."""
    assert any(b"Starting" in line for line in sending.stdout), "the game was not sent"
    sent_ms, sent_s = rig.ms, time.monotonic() - began_s
    time.sleep(screens * OPENING_S)
    rig.request("press", "MENU", 50)  # emulating a game in play would slow the PC down, as no real board does
    time.sleep(PAUSING_S)
    pixels = 0
    for write in rig.request("events")["panel_writes"]:
        pixels += write["pixels"] * (write["ms"] > sent_ms)
        if pixels >= screens * SCREEN_PIXELS:
            return sent_s + (write["ms"] - sent_ms) / 1000
    raise AssertionError("the game did not start")


def one_round(rig, path, source, options, screens=1):
    """The seconds that the command takes, and those that a later save does. Each game differs from the last."""
    path.write_bytes(source + b"\n# %d" % time.time_ns())
    began_s = time.monotonic()
    command = [*MEOWCADE, "send", path, "--watch", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as sending:
        try:
            first_s = seconds_until_playing(rig, sending, began_s, screens)
            path.write_bytes(source + b"\n# %d" % time.time_ns())
            later_s = seconds_until_playing(rig, sending, time.monotonic(), 1)
        finally:
            sending.terminate()
        assert not (said := sending.stdout.read()), said
    return first_s, later_s


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, served_rig() as rig:
        options = "--port", rig.port, "--backups", Path(folder, "backups")
        subprocess.run([*MEOWCADE, "flash", *options], check=True, stdout=subprocess.DEVNULL)
        chase = (EXAMPLES / "chase.py").read_bytes()
        first_s, _ = one_round(rig, Path(folder, "first.py"), chase, options, 2)  # a restart clears the screen
        print(f"chase.py, to a board that still says that it has been flashed: {first_s:.2f} s")
        for game in list(map(Path, sys.argv[1:])) or [EXAMPLES / f"{name}.py" for name in LESSONS]:
            rounds = [one_round(rig, Path(folder, game.name), game.read_bytes(), options) for _ in range(ROUNDS)]
            first, later = zip(*rounds, strict=True)
            print(
                f"{game.name}: {statistics.median(first):.2f} s (at most {max(first):.2f}); "
                f"a later save, {statistics.median(later):.2f} s (at most {max(later):.2f})"
            )
