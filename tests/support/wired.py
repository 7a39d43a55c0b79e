"""A rig wired straight to the host tools, which then keep the rig's time. Runs repeat exactly, power cuts included."""

from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from unittest import mock

import pytest

from meowbit_rig import Board
from meowbit_rig.drive import Drive
from meowcade.errors import MeowcadeError
from support.rig import IMAGE
from support.served import flash_holding

PORT = "rig"


class RigSerial:
    port = PORT

    def __init__(self, board):
        self.board = board
        self.enumeration = board.core.usb.enumerations
        self.received = bytearray()
        board.read()
        board.open_port()

    @property
    def in_waiting(self):
        if not self.board.enumerated or self.board.core.usb.enumerations != self.enumeration:
            raise OSError("the port has gone")
        self.received += self.board.read()
        return len(self.received)

    def read(self, size):
        deadline_ms = self.board.ms + 20
        while self.in_waiting < size and self.board.ms < deadline_ms:
            self.board.run_for(1)  # a USB frame
        data = bytes(self.received[:size])
        del self.received[:size]
        return data

    def write(self, data):
        if self.in_waiting >= 0:
            self.board.write(data)

    def close(self):
        self.board.close_port()


def rig_holding(files=None, flash=None):
    """A rig that has been on for a second, with these files added to the factory's, or with this flash image."""
    board = Board(IMAGE, power=False)
    board.flash[:] = flash or flash_holding(files or {})
    switch_on(board)
    return board


def switch_on(board):
    board.power_on()
    board.run_until(lambda: board.enumerated, 60_000)
    board.run_for(300)


def cut_power(board, when, work, later_ms=0):
    """Has the power fail once `when()` holds, in the middle of `work()`, and come back."""
    run_for = board.run_for

    def watchful(ms):
        run_for(ms)
        if board.powered and when():
            run_for(later_ms)
            board.power_off()

    with mock.patch.object(board, "run_for", watchful), pytest.raises(MeowcadeError):
        work()
    assert not board.powered
    switch_on(board)


def files_on(board, folder=""):
    """Every file, read from the flash chip by the rig's own FAT code."""
    drive = Drive(board.flash)
    files = {}
    for name, size in drive.listdir(folder).items():
        path = f"{folder}/{name}".lstrip("/")
        files |= files_on(board, path) if size is None else {path: drive.get(path)}
    return files


def lost_clusters(board):
    """Room that the FAT calls used, less that which the files and folders hold."""
    drive = Drive(board.flash)

    def held(folder):
        entries = [slots[-1] for name, slots in drive._entries(folder) if name not in (".", "..")]
        starts = [(drive._entry(at)[0], drive.image[at + 11] & 0x10) for at in entries]
        return sum(len(drive._chain(start)) + (held(start) if is_folder else 0) for start, is_folder in starts)

    return sum(bool(drive._next(cluster)) for cluster in drive.clusters) - held(0)


@contextmanager
def wired(board):
    """Inside this, the port called PORT is that board."""
    clock = SimpleNamespace(monotonic=lambda: board.ms / 1000, sleep=lambda seconds: board.run_for(seconds * 1000))
    stand_ins = {
        "mpremote.transport_serial.time": clock,
        "meowcade.devices.repl.time": clock,
        "meowcade.devices.connection.time": clock,
        "meowcade.devices.unfinished.time": clock,
        "meowcade.devices.unfinished.port_identity": lambda _: None,
        "meowcade.devices.self_test.time": clock,
        "meowcade.devices.connection.open_port": lambda *_: RigSerial(board),
        "meowcade.devices.connection.find_again": lambda *_: PORT if board.enumerated else None,
        "meowcade.devices.connection.port_identity": lambda _: None,
        "meowcade.devices.drives.volumes": list,
    }
    with ExitStack() as stack:
        for name, stand_in in stand_ins.items():
            stack.enter_context(mock.patch(name, stand_in))
        yield
