"""Has a board compile a pupil's game before it is installed. The PC's Python accepts much that a Meowbit's does not."""

import re

from meowcade.devices.connection import Connection
from meowcade.devices.repl import BoardCodeError
from meowcade.errors import MeowcadeError

MOST_CHECKED_BYTES = 12_000  # the REPL holds all of it at once, and a Meowbit halts if that does not fit


def check_syntax(connection: Connection, name: str, source: bytes) -> None:
    if len(source) > MOST_CHECKED_BYTES:
        return
    try:
        # All of it is compiled before the first line stops it. Control characters would be orders to the REPL.
        connection.repl.run("1/0\n" + re.sub("[\x00-\x05]", " ", source.decode()))
    except BoardCodeError as error:
        if line := re.search(r"line (\d+)\s+(Syntax|Indentation)Error", error.traceback):
            raise MeowcadeError(
                f"Line {int(line[1]) - 1} of the game {name} is more than this {connection.identity.model.title}'s "
                "Python understands, so nothing was changed. A Meowbit has no f-strings, `:=`, `match` or `x: int = 1`."
            ) from error
