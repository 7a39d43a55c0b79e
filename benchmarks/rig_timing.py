"""Prints how true a study's stamps are on the emulated Meowbit, and how soon its outputs follow."""

import sys
import tempfile
from pathlib import Path
from statistics import mean, median

TESTS = Path(__file__).parents[1] / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "rig")]

from support.timing import measure

with tempfile.TemporaryDirectory() as folder:
    for name, values in vars(measure(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 200)).items():
        figures = "  ".join(f"{kind.__name__} {kind(values):.0f}" for kind in (min, median, mean, max))
        print(f"{name:16} n={len(values)}  {figures} us")
