"""Takes a board's USB drive from the PC and gives it back. If both write to it, its FAT is ruined."""

from contextlib import suppress

from meowcade.devices.connection import Connection
from meowcade.devices.drives import eject_drives_of
from meowcade.devices.models import CIRCUITPYTHON
from meowcade.devices.repl import BoardCodeError
from meowcade.errors import MeowcadeError

# A hard reset would also do, but on a cable it stops in the bootloader. The pauses let our answer leave, and let the
# PC notice that the device has gone.
CHANGE_USB_MODE = "import pyb\npyb.delay(30)\npyb.usb_mode(None)\npyb.delay(150)\npyb.usb_mode({!r})"
RESTART = "import microcontroller,time\ntime.sleep(0.05)\nmicrocontroller.reset()"


def is_exposed(connection: Connection) -> bool:
    if connection.identity.is_kittenbot:
        return "MSC" in connection.repl.value("import pyb\nprint(repr(str(pyb.usb_mode())))")
    if connection.identity.implementation == CIRCUITPYTHON:
        code = "import storage,supervisor\nsupervisor.runtime.autoreload=False\nprint(storage.getmount('/').readonly)"
        return bool(connection.repl.value(code))
    return False


def eject(connection: Connection) -> None:
    """Afterwards the board's files are whole, with nothing left in the PC's cache."""
    if connection.identity.is_kittenbot and "sd" in connection.repl.value("import os\nprint(os.listdir('/'))"):
        raise MeowcadeError("Eject the memory card, take it out of the Meowbit, restart it and try again.")
    eject_drives_of(connection.identity.unique_id, connection.identity.implementation, connection.usb_identity)


def take(connection: Connection) -> None:
    """After `eject`, stops the PC from writing to the drive again."""
    if connection.identity.is_kittenbot:
        connection.reconnect_after(CHANGE_USB_MODE.format("VCP"))
    else:
        with suppress(BoardCodeError):
            connection.repl.run("import storage\nstorage.remount('/',readonly=False)")
    if is_exposed(connection):
        raise MeowcadeError("The PC still holds the board's drive, so nothing was changed. Eject it and try again.")


def settle(connection: Connection) -> None:
    """Has CircuitPython run boot.py, which it does only after a hard reset."""
    if connection.identity.implementation == CIRCUITPYTHON:
        connection.reconnect_after(RESTART)


def give_back(connection: Connection) -> None:
    """Brings the drive back, starts the owner's program and lets go of the port."""
    settle(connection)
    if connection.identity.is_kittenbot:
        connection.reconnect_after(CHANGE_USB_MODE.format("VCP+MSC"))
    connection.resume()
