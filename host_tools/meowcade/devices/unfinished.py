"""Keeps every command off a board that is still in a run: stopping its program would lose the rows that it holds.

The board itself is asked, so this works from any PC. The PC that began the run also knows where its recording is.
"""

import hashlib
import json
import os
import shlex
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from serial import Serial

from meowcade.devices.ports import port_identity
from meowcade.errors import MeowcadeError
from meowcade_firmware.study.link.protocol import DATA, DATA_BYTES, HELLO, STATE, STATE_WAITING
from meowcade_firmware.study.link.wire import Wire, head_value

ANSWER_S = 0.25  # a board in a run answers within a frame
EXPECTED_ANSWER_S = 2.0  # when there is reason to think that it is in one
REPEAT_S = 0.1
GIVE_UP_ADVICE = "To give up what the board holds, switch it off and on."


class UnfinishedRunError(MeowcadeError):
    def __init__(self, port: str, recording: Path | None) -> None:
        where = shlex.quote(recording.as_posix()) if recording else "FOLDER"
        super().__init__(
            f"The board on {port} is in a study's run, and holds rows that are not yet saved, so it was left alone. "
            f"Save them with `meowcade run --resume {where}`{'' if recording else ', on the PC that began the run'}. "
            + GIVE_UP_ADVICE
        )
        self.recording = recording


def remember(port: str, identity: str | None, recording: Path) -> None:
    note = _note(port, identity)
    with suppress(OSError):  # a run does not depend on a home folder that can be written
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_bytes(os.fsencode(recording.absolute()))


def forget(port: str, identity: str | None) -> None:
    with suppress(OSError):
        _note(port, identity).unlink()


def refuse_if_in_run(port: Serial) -> None:
    """Call it on a newly opened port, before anything that would interrupt the board."""
    name = str(port.port)
    identity = port_identity(name)
    wire = Wire(_WirePort(port), DATA_BYTES, 0, 4096)
    run_id = None
    with suppress(OSError):  # whoever uses the port next will say what is wrong with it
        run_id = _await_run(wire, EXPECTED_ANSWER_S if _note(name, identity).exists() else ANSWER_S)
    if run_id is not None:
        raise UnfinishedRunError(name, _recording_of(run_id))
    forget(name, identity)


class _WirePort:
    def __init__(self, port: Serial) -> None:
        self._port = port

    def read(self, buffer: bytearray) -> int:
        data = self._port.read(min(self._port.in_waiting or 1, len(buffer)))
        buffer[: len(data)] = data
        return len(data)

    def write(self, buffer: bytearray, start: int, stop: int) -> int:
        self._port.write(bytes(buffer[start:stop]))
        return stop - start


def _await_run(wire: Wire, patience_s: float) -> int | None:
    """The ID of the board's run. The question has no byte that a REPL or a game obeys."""
    ask_s = began_s = time.monotonic()
    while (now_s := time.monotonic()) < began_s + patience_s:
        if now_s >= ask_s:
            ask_s = now_s + REPEAT_S
            wire.send(HELLO, 0, 0)
        wire.fill()
        while wire.receive():
            kind, state = wire.packet[:2]
            if kind == STATE:
                return None if state == STATE_WAITING else head_value(wire.packet, 0)
            if kind == HELLO:  # a REPL's echo
                return None
            if kind == DATA:  # a board that has much to send passes over questions
                patience_s = EXPECTED_ANSWER_S
    return None


def _notes() -> Path:
    return user_state_path("meowcade") / "unfinished"


def _note(port: str, identity: str | None) -> Path:
    return _notes() / hashlib.sha256(os.fsencode(identity or port)).hexdigest()[:16]


def _recording_of(run_id: int) -> Path | None:
    """Every note is tried, since a board with no serial number may have come back on another port."""
    for note in _notes().glob("*"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            recording = Path(os.fsdecode(note.read_bytes()))
            if json.loads((recording / "recording.json").read_bytes())["run_id"] == run_id:
                return recording
    return None
