"""The simulator: one more board, on which the firmware's own files run under CPython."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
