"""`make bench`: runs `meowcade bench`, with any further options, on a rig that holds the fresh firmware."""

import sys
from pathlib import Path

TESTS = Path(__file__).parents[1] / "tests"
sys.path[:0] = [str(TESTS), str(TESTS / "rig")]

from meowcade.cli import main
from support.rig import IMAGE, needs_rig
from support.served import served_rig

if not IMAGE.exists():
    sys.exit(f"The rig {needs_rig.kwargs['reason']}")
with served_rig(firmware=True, speed=0) as rig:
    print("An emulated Meowbit: these are not hardware figures.", file=sys.stderr)
    sys.argv[1:1] = ["bench", "--port", rig.port]
    try:
        main()
    finally:
        if rig.faults:
            sys.exit(f"The rig recorded faults: {rig.faults}")
