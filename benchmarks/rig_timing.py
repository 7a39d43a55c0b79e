"""Prints how true a study's stamps are on the emulated Meowbit, and how soon its outputs follow."""

import statistics
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).parents[1] / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "rig")]

from support.timing import measure  # noqa: E402

with tempfile.TemporaryDirectory() as folder:
    for name, values in vars(measure(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 200)).items():
        figures = min(values), statistics.median(values), statistics.mean(values), max(values)
        print("{:16} n={}  least {:.0f}  median {:.0f}  mean {:.0f}  most {:.0f} us".format(name, len(values), *figures))
