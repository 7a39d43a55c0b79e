"""An RP2's SPI1 and a DMA channel, wired to a panel."""

from array import array

from meowcade_sim.models.model import ModelError
from meowcade_sim.models.rp2_pins import Pin
from meowcade_sim.panel import Panel

SSPDR = 0x08
SSPSR = 0x0C
IDLE, BUSY = 0x03, 0x12
PANEL_MOST_HZ = 62_500_000


class PanelSpi:
    """A transfer by DMA ends only once the driver has asked twice, and the last byte leaves later still."""

    def __init__(self, panel: Panel, select: Pin, data: Pin, base: int, request: int) -> None:
        self._panel, self._select, self._data = panel, select, data
        self._base, self._request = base, request
        self._channel: dict[str, object] = {}
        self._source: array[int] | None = None
        self._sending = b""
        self._looks_left = 0
        select.on_output = data.on_output = lambda level: self._require_idle("chip select or D/C moved")

    def configure(self, hz: int, sck: Pin, mosi: Pin, miso: None) -> "PanelSpi":
        if (sck.number, mosi.number, miso) != (10, 11, None) or hz > PANEL_MOST_HZ:
            raise ModelError("the panel is on GP10 and GP11, takes 62.5 MHz, and has D/C on the usual MISO")
        return self

    def write(self, data: bytes | bytearray) -> None:
        self._require_idle("SPI.write was called")
        self._deliver(bytes(data))

    def __getitem__(self, address: int) -> int:
        """Stands for `machine.mem32`."""
        if address != self._base + SSPSR:
            raise ModelError(f"{address:#x} is not SPI1's status")
        return BUSY if self._look(0) else IDLE

    # What follows stands for `rp2.DMA`.

    def pack_ctrl(self, **fields: int) -> dict[str, int]:
        return fields

    def config(
        self, *, read: "array[int] | None" = None, count: int = 0, trigger: bool = False, **more: object
    ) -> None:
        self._require_idle("the DMA channel was set up")
        self._channel |= more
        if trigger:
            paced_bytes = {"size": 0, "inc_write": False, "treq_sel": self._request}
            if self._channel != {"write": self._base + SSPDR, "ctrl": paced_bytes}:
                raise ModelError(f"DMA does not feed SPI1: {self._channel}")
            if read is None or count > len(read) * read.itemsize:
                raise ModelError("DMA reads past its buffer")
            self._source, self._sending, self._looks_left = read, read.tobytes()[:count], 3

    def active(self) -> bool:
        return self._look(1)

    def _look(self, least: int) -> bool:
        if self._looks_left <= least:
            return False
        self._looks_left -= 1
        if not self._looks_left:
            if self._source is None or not self._source.tobytes().startswith(self._sending):
                raise ModelError("pixels were changed while on the wire")
            self._deliver(self._sending)
        return True

    def _require_idle(self, what: str) -> None:
        if self._looks_left:
            raise ModelError(f"{what} in the middle of a transfer")

    def _deliver(self, data: bytes) -> None:
        if self._select.level():
            raise ModelError("bytes were sent with the panel not selected")
        if self._data.level():
            self._panel.data(data)
        else:
            for command in data:
                self._panel.command(command)
