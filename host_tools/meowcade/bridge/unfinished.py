"""Which recording an unfinished run belongs to, so that the rows that its board still holds can be put there."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from meowcade.devices import open_port
from meowcade.link.channel import Channel
from meowcade.link.connection import SerialConnection
from meowcade.recording.manifest import MANIFEST
from meowcade_firmware.study.protocol import HELLO, STATE, STATE_WAITING

ANSWER_S = 0.15


def _folder() -> Path:
    return user_state_path("meowcade") / "unfinished"


def remember(run_id: int, recording: Path) -> None:
    with suppress(OSError):  # a run does not depend on a home folder that can be written
        _folder().mkdir(parents=True, exist_ok=True)
        (_folder() / str(run_id)).write_bytes(bytes(recording.absolute()))


def forget(run_id: int) -> None:
    with suppress(OSError):
        (_folder() / str(run_id)).unlink()


def recording_on(port: str) -> Path | None:
    """The recording of the unfinished run that this board is in, if it is in one."""
    if not any(_folder().glob("*")):
        return None
    connection = SerialConnection(port, None, open_port(port, patience_s=20))
    try:
        channel = Channel(connection)
        for _ in range(2):  # a board that has much to send may pass over the first
            channel.send(HELLO)
            if state := channel.listen(STATE, ANSWER_S):
                break
    finally:
        connection.close()
    if not state or state.argument == STATE_WAITING or not (_folder() / str(state.value)).exists():
        return None
    recording = Path(os.fsdecode((_folder() / str(state.value)).read_bytes()))
    return recording if (recording / MANIFEST).exists() else None
