"""A board whose program has been stopped, and which has said what it is."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from meowcade.devices.models import CIRCUITPYTHON, MEOWBIT, MICROPYTHON, Model, model_of
from meowcade.devices.ports import PortBusyError, find_again, open_port, port_identity
from meowcade.devices.repl import BoardLostError, Repl
from meowcade.devices.unfinished import refuse_if_in_run
from meowcade.errors import MeowcadeError
from meowcade.firmware.bundle import BUILD_ID_FILE

BUSY_PATIENCE_S = 20.0  # ModemManager holds a new port for up to this long
BUTTON_PATIENCE_S = 10.0
LEAVE_PATIENCE_S = 3.0
MENDED_PATIENCE_S = 1.0
RETURN_PATIENCE_S = 30.0  # Windows sets up a driver the first time that it sees a board without its drive

# A stopped program's modules may fill the heap, and leave no room to compile anything longer than this.
FREE_THE_HEAP = "import sys\nsys.modules.clear()"
# Without their `u`, a Meowbit would search its drive for these modules.
IDENTIFY = """\
if sys.implementation.name=='circuitpython':
 import os
 from microcontroller import cpu as i
 i=i.uid
else:
 import uos as os
 from umachine import unique_id as i
 i=i()
print(repr((sys.implementation.name,os.uname().machine,os.uname().version,bytes(i))))
"""

# A Meowbit stopped in mid-frame may still have its panel selected, and SPI2 in 16-bit mode. Its files are on that bus,
# so it would read nonsense, and at the next reset try to format the drive. This comes before anything that
# reads the drive. It lets the DMA end, sets its stream back to bytes with no flags, and empties the receiver.
FREE_THE_BUS = """\
import sys
if sys.platform=='pyboard':
 import uos,pyb,stm
 if 'MEOWBIT' in uos.uname().machine:
  m=stm.mem32;s=stm.SPI2
  if m[s]&0x800:
   m[stm.RCC+0x30]|=1<<21;pyb.delay(10);m[s+4]=0;m[stm.DMA1+12]=0x3d;m[stm.DMA1+0x70]=0x440
   m[s]&=~0x40;m[s]&=~0x800;m[s]|=0x40;m[s+12];m[s+8]
  pyb.Pin('PB12',pyb.Pin.OUT_PP,value=1)
"""
# If its cable comes out in a long transfer, a Meowbit's image leaves part of that in the USB FIFO, which then garbles
# all that it sends. This flushes the FIFOs through OTG_FS_GRSTCTL (RM0368), once the "OK" has left.
FLUSH_USB = """\
import sys
if sys.platform=='pyboard':
 import uos,pyb,stm
 if 'MEOWBIT' in uos.uname().machine:pyb.delay(20);stm.mem32[0x50000010]=0x420
"""
A_IS_UP = "import pyb\nprint(pyb.Pin('PB9',pyb.Pin.IN,pyb.Pin.PULL_UP).value())"


@dataclass(frozen=True)
class Identity:
    model: Model
    implementation: str
    version: str
    unique_id: str

    def __str__(self) -> str:
        return f"{self.model.title} {self.unique_id} ({self.interpreter})"

    @property
    def interpreter(self) -> str:
        return f"{'CircuitPython' if self.implementation == CIRCUITPYTHON else 'MicroPython'} {self.version}"

    @property
    def is_kittenbot(self) -> bool:
        return self.model is MEOWBIT and self.implementation == MICROPYTHON

    @property
    def root(self) -> str:
        return self.model.root if self.implementation == self.model.implementation else "/"


class Connection:
    def __init__(self, port: str, patience_s: float | None = None, gently: bool = False) -> None:
        """`gently` is as for `interrupt`."""
        self.port = port
        self.repl = Repl(open_port(port, BUSY_PATIENCE_S if patience_s is None else patience_s))
        try:
            self.in_console = gently and self.repl.ring()
            if not self.in_console:
                refuse_if_in_run(self.repl.port)
            self._take_over()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.repl.close()

    @cached_property
    def usb_identity(self) -> str | None:
        return port_identity(self.port)

    def reconnect_after(self, code: str) -> None:
        """Runs code that takes the board off USB, and finds the same board again, under whatever name."""
        usb_identity = self.usb_identity
        # On a busy PC the port may be gone before we have read that the code began.
        with suppress(BoardLostError, OSError):
            self.repl.start(code)
            deadline = time.monotonic() + LEAVE_PATIENCE_S
            while time.monotonic() < deadline:
                self.repl.port.read(64)
        self.close()
        deadline = time.monotonic() + RETURN_PATIENCE_S
        failure: MeowcadeError = BoardLostError(
            f"The board on {self.port} did not come back. If a drive called ARCADE-F4 has appeared, press the board's "
            "reset button once. Then run the same command again."
        )
        while time.monotonic() < deadline:
            # A new port may be listed before it can be opened, or before its permissions are set.
            try:
                if port := find_again(usb_identity, self.port):
                    self.repl.attach(open_port(port))
                    self.repl.enter()
                    break
            except MeowcadeError as error:
                self.close()
                failure = error if isinstance(error, PortBusyError) else failure
            time.sleep(0.05)
        else:
            raise failure
        self.port = port
        if self._identify() != self.identity:
            raise MeowcadeError(f"Another board has taken the place of the one on {port}. Run the same command again.")

    def interrupt(self, gently: bool = False) -> None:
        """Stops the board's program. With `gently`, a Meowbit's console only closes its game, and runs our code itself.

        It is then `in_console` until it is reset or resumed, and goes back to its menu if it hears nothing for a while.
        """
        self.in_console = gently and self.repl.ring()
        self._take_over()

    def leave_console(self) -> None:
        if self.in_console:
            self.interrupt()

    def installed_build(self) -> str | None:
        """The ID of the Meowcade firmware on the board. An unfinished install has none."""
        path = self.identity.root + BUILD_ID_FILE
        text = self.repl.value(
            f"try:\n with open({path!r},'rb') as f:print(f.read(40))\nexcept OSError:print(b'')"
        ).decode(errors="replace")
        return text if re.fullmatch(r"[\w.]+\+[0-9a-f]+", text) else None

    def soft_reset(self) -> None:
        self.leave_console()
        self._wait_until_a_is_up()
        self.repl.soft_reset()

    def resume(self) -> None:
        """Starts the board's own main program afresh, and lets go of the port."""
        self.leave_console()
        self._wait_until_a_is_up()
        with self.repl.explained():
            self.repl.port.write(b"\r\x02\x04")
            # Closing at once could drop those bytes.
            with suppress(OSError):
                self.repl.read_until(1, b">>> ", timeout_overall=1)
        self.close()

    def _take_over(self) -> None:
        if not self.in_console:
            self._get_in()
        self.identity = self._identify()
        if not self.identity.is_kittenbot:
            self.leave_console()

    def _get_in(self) -> None:
        try:
            self.repl.enter()
        except BoardLostError:
            self.repl.start_unheard(FLUSH_USB)
            time.sleep(0.1)
            self.repl.enter(MENDED_PATIENCE_S)

    def _identify(self) -> Identity:
        if not self.in_console:
            self.repl.run(FREE_THE_HEAP)
        first = "import sys\n" if self.in_console else FREE_THE_BUS
        implementation, machine, version, unique_id = self.repl.value(first + IDENTIFY)
        model = model_of(machine)
        if model is None:
            with self.repl.explained():
                self.repl.port.write(b"\r\x02\x04")
            raise MeowcadeError(f"The board on {self.port} is a {machine!r}, which Meowcade does not run on.")
        return Identity(model, implementation, version.partition(" ")[0].removeprefix("v"), unique_id.hex())

    def _wait_until_a_is_up(self) -> None:
        """KittenBot's image takes A, held through a reset, as the order to format the drive."""
        deadline = time.monotonic() + BUTTON_PATIENCE_S
        while self.identity.is_kittenbot and not self.repl.value(A_IS_UP):
            if time.monotonic() > deadline:
                raise MeowcadeError(
                    f"Let go of button A on the Meowbit on {self.port}, then try again. "
                    "Restarting with A held could erase its files."
                )
