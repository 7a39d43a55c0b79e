"""Finding boards, and starting programs on them."""

from meowcade.devices.ports import find_again, find_port, open_port, port_identity
from meowcade.devices.programs import StartedProgram, return_to_console, start_program

__all__ = [
    "StartedProgram",
    "find_again",
    "find_port",
    "open_port",
    "port_identity",
    "return_to_console",
    "start_program",
]
