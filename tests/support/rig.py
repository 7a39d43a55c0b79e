"""Emulated Meowbits for tests."""

import os
from pathlib import Path

import pytest
from platformdirs import user_cache_path

from meowbit_rig import Board

IMAGE = Path(os.environ.get("MEOWBIT_UF2") or user_cache_path("meowcade") / "meowpy.uf2")
IMAGE_URL = "https://github.com/KittenBot/s3ext-meowbit/raw/master/meowpy.uf2"

needs_rig = pytest.mark.skipif(
    not IMAGE.exists(), reason=f"needs KittenBot's image: curl -L --create-dirs -o {IMAGE} {IMAGE_URL}"
)


# The image's DMA handler rewrites a stream's CR here. If a short transfer has just ended, that tries to restart it, and
# the stream rightly stays off. At the factory's bus speed about one block read in 30,000 does this, on the bare image
# too, and loses no byte. So a rig served in real time may meet it by chance, while the board starts.
IMAGES_OWN_RACE = ("dma-flags", 0x080484D8)


def our_faults(faults):
    return [fault for fault in faults if (fault.kind, fault.pc) != IMAGES_OWN_RACE]


def rig_with(files, **options):
    """A powered rig whose drive holds these files."""
    board = Board(IMAGE, power=False, **options)
    for name, data in files.items():
        board.put_file(name, data)
    board.power_on()
    return board
