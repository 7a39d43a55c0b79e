"""Times `meowcade send` from the command's start until the game has drawn a frame, on a rig that keeps to real time.

It sends the lessons' games, or else the files that it is given. Run `make firmware` first.
"""

import shutil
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
# The third tick comes after the first frame.
SIGNAL = b"\nfrom meowcade.kit import after\nafter(0.048, lambda: print('playing', %d))\n"


def seconds_until(sending, line, began_s):
    assert line in sending.stdout, "the game did not start"
    return time.monotonic() - began_s


def one_round(path, source, number, options):
    """The seconds that the command takes, and those that a later save does. Each game differs from the last."""
    path.write_bytes(source + SIGNAL % (2 * number))
    began_s = time.monotonic()
    with subprocess.Popen([*MEOWCADE, "send", path, "--watch", *options], stdout=subprocess.PIPE) as sending:
        try:
            first_s = seconds_until(sending, b"playing %d\n" % (2 * number), began_s)
            path.write_bytes(source + SIGNAL % (2 * number + 1))
            return first_s, seconds_until(sending, b"playing %d\n" % (2 * number + 1), time.monotonic())
        finally:
            sending.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, served_rig() as rig:
        options = "--port", rig.port, "--backups", Path(folder, "backups")
        subprocess.run([*MEOWCADE, "flash", *options], check=True, stdout=subprocess.DEVNULL)
        first_s, _ = one_round(Path(folder, "first.py"), (EXAMPLES / "chase.py").read_bytes(), 0, options)
        print(f"chase.py, to a board that still says that it has been flashed: {first_s:.2f} s")
        for game in list(map(Path, sys.argv[1:])) or [EXAMPLES / f"{name}.py" for name in LESSONS]:
            path = Path(shutil.copy(game, folder))
            first, later = zip(*(one_round(path, game.read_bytes(), n, options) for n in range(ROUNDS)), strict=True)
            print(
                f"{game.name}: {statistics.median(first):.2f} s (at most {max(first):.2f}); "
                f"a later save, {statistics.median(later):.2f} s (at most {max(later):.2f})"
            )
