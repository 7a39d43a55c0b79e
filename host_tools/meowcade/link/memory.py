"""How much of a board's heap a study takes."""

from collections.abc import Sequence

from meowcade_firmware.study import layout

# What a study may take on each board.
HEAP_BYTES = {"meowbit": 62_000, "pico": 180_000, "pico2": 400_000, "pybadge": 90_000, "pygamer": 90_000, "sim": 10**9}


def study_bytes(header: Sequence[int]) -> int:
    words = header[layout.HEADER_MOST_STEP_WORDS] + header[layout.HEADER_MOST_LEVEL_WORDS]
    return 44_000 + 4 * words + header[layout.HEADER_MOST_SHEET_BYTES]
