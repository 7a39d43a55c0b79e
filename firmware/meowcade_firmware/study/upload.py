"""Takes a study from the PC. It is unloaded before the run starts."""

from meowcade_firmware.engine.board import STORE_BLOCK, Board
from meowcade_firmware.study.protocol import (
    BLOCK,
    DIGEST_BYTES,
    HEAD_BYTES,
    HELLO,
    PING,
    PONG,
    REFUSED,
    RESERVE,
    START,
    STATE,
    STATE_WAITING,
    VERIFY,
)
from meowcade_firmware.study.wire import CRC_BYTES, CRC_START, Wire, copy, crc16, head_value


def receive_study(board: Board) -> int:
    """Returns the run's ID once the PC says to start."""
    store = board.store
    wire = Wire(board.port, STORE_BLOCK, CRC_BYTES + DIGEST_BYTES, 256)
    block = bytearray(STORE_BLOCK)
    reserved = 0
    while True:
        if not wire.flush() or not wire.fill():
            board.clock.nap(1000 * board.clock.paced)
            continue
        length = wire.receive()
        if not length:
            continue
        kind, value = wire.packet[0], head_value(wire.packet, 0)
        if kind == HELLO:
            wire.send(STATE, STATE_WAITING, 0)
        elif kind == PING:
            wire.send(PONG, wire.packet[1], board.clock.now_us())
        elif kind == RESERVE:
            try:
                store.reserve_study(value)
                reserved = value
            except OSError:
                reserved = 0
            wire.send(RESERVE, 0 if reserved else REFUSED, value)
        elif kind == BLOCK and length == HEAD_BYTES + STORE_BLOCK and value < reserved and not value % STORE_BLOCK:
            copy(block, wire.packet, HEAD_BYTES, STORE_BLOCK)
            store.write_study(value, block)
            wire.send(BLOCK, 0, value)
        elif kind == VERIFY and value == reserved:
            store.sync()
            store.open_pack(None)
            crc = CRC_START
            for offset in range(0, value, STORE_BLOCK):
                store.read(offset, block, STORE_BLOCK)
                crc = crc16(block, STORE_BLOCK, crc)
            proof = bytearray((crc >> 8, crc & 255)) + block[-DIGEST_BYTES:]
            wire.send(VERIFY, 0, value, proof, len(proof) << 16)
        elif kind == START and reserved:
            return value
