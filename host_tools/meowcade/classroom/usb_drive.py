"""Takes a board's USB drive from the PC and gives it back. If both write to it, its FAT is ruined."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from meowcade.devices.connection import Connection
from meowcade.devices.drives import eject_drives_of
from meowcade.devices.models import CIRCUITPYTHON
from meowcade.devices.repl import BoardCodeError, BoardLostError
from meowcade.errors import MeowcadeError

# A hard reset would also do, but on a cable it stops in the bootloader. The pauses let our answer leave, and let the
# PC notice that the device has gone.
CHANGE_USB_MODE = "import pyb\npyb.delay(30)\npyb.usb_mode(None)\npyb.delay(150)\npyb.usb_mode({!r})"
RESTART = "import microcontroller,time\ntime.sleep(0.05)\nmicrocontroller.reset()"
# Its title bar would land in the middle of a file, and our firmware leaves writes to the console cut short.
SILENCE_CIRCUITPYTHON = (
    "import supervisor,usb_cdc\nsupervisor.runtime.autoreload=False\nusb_cdc.console.write_timeout=None\n"
    "if hasattr(supervisor,'status_bar'):supervisor.status_bar.console=False"
)
HAS_CARD = "import os\nprint('sd' in os.listdir('/') and os.statvfs('/sd')[:3]!=os.statvfs('/')[:3])"


def is_exposed(connection: Connection) -> bool:
    """Whether the PC could write to the drive."""
    if connection.in_console:  # which does not start while it could
        return False
    if connection.identity.is_kittenbot:
        return "MSC" in connection.repl.value("import pyb\nprint(repr(str(pyb.usb_mode())))")
    if connection.identity.implementation == CIRCUITPYTHON:
        return bool(connection.repl.value("import storage\nprint(storage.getmount('/').readonly)"))
    return False


def quieten(connection: Connection) -> bool:
    """Ejects the drive and gives a fresh interpreter, so that the files are whole and nothing changes them.

    Returns whether the drive is exposed.
    """
    identity = connection.identity
    exposed = is_exposed(connection)
    if exposed or identity.implementation == CIRCUITPYTHON:  # where boot.py can let both sides write
        eject_drives_of(identity.unique_id, identity.implementation, connection.usb_identity, exposed)
    connection.soft_reset()
    if identity.implementation == CIRCUITPYTHON:
        connection.repl.run(SILENCE_CIRCUITPYTHON)
    if connection.repl.value(HAS_CARD):
        raise MeowcadeError("Eject the board's memory card, take it out, restart the board and try again.")
    return exposed


@contextmanager
def undone_if_refused(connection: Connection, changed: Callable[[], bool]) -> Iterator[None]:
    """A board that fails before anything on it is `changed` gets its drive and its program back."""
    was_exposed = is_exposed(connection)
    try:
        yield
    except MeowcadeError as error:
        if not isinstance(error, BoardLostError) and not changed():
            with suppress(MeowcadeError):
                if was_exposed and not is_exposed(connection):
                    give_back(connection)
                else:
                    connection.resume()
        raise


def take(connection: Connection) -> None:
    """After `quieten`, stops the PC from writing to the drive again."""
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
