# The stubs' own `board` has no pins. The PyGamer's are the PyBadge's and those of its stick.
from board_definitions.pygamer import *  # noqa: F403
