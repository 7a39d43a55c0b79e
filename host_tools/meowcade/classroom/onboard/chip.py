"""Reads and writes blocks of a Meowbit's flash chip. This is all that `send` needs, so it is short."""

import binascii

import pyb

BLOCK_BYTES = 512
VOLUME_BLOCK = 0x100  # pyb.Flash makes up a partition table, and puts the chip's first byte here
IOCTL_SYNC = 3
PATIENCE_MS = 30_000
BASE64_BLOCK_BYTES = 684

flash = pyb.Flash()
port = pyb.USB_VCP()
block = bytearray(BLOCK_BYTES)


def get(first: int, count: int) -> None:
    for number in range(first, first + count):
        flash.readblocks(VOLUME_BLOCK + number, block)
        port.send(block, timeout=PATIENCE_MS)


def put(first: int, count: int) -> None:
    """A dot asks for each block, which comes as base64 so that no 0x03 is taken for Ctrl-C."""
    port.send(b".")
    for number in range(first, first + count):
        data = binascii.a2b_base64(port.recv(BASE64_BLOCK_BYTES, timeout=PATIENCE_MS))
        if len(data) < BLOCK_BYTES:  # the PC has gone
            raise OSError
        port.send(b".")
        flash.writeblocks(VOLUME_BLOCK + number, data)
    flash.ioctl(IOCTL_SYNC, 0)
