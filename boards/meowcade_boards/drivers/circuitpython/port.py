"""The link to the PC, on the console's serial port: the PC starts programs through the REPL there."""

import supervisor
import usb_cdc


class ConsolePort:
    def __init__(self) -> None:
        supervisor.runtime.autoreload = False
        supervisor.status_bar.console = False  # its escape codes would land in the middle of a packet
        assert usb_cdc.console
        self._serial = usb_cdc.console
        self._serial.timeout = self._serial.write_timeout = 0

    def read(self, buffer: bytearray) -> int:
        return self._serial.readinto(buffer) or 0

    def write(self, buffer: bytearray, start: int, stop: int) -> int:
        # The stubs lack this form of `write`, which every stream has and which needs no slice.
        return self._serial.write(buffer, start, stop - start) or 0  # type: ignore[call-arg]
