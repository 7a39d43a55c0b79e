"""mpremote's raw REPL transport, made to get in past a busy program and never to hang."""

import ast
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import serial
from mpremote.transport import TransportError, TransportExecError
from mpremote.transport_serial import SerialTransport

from meowcade.devices.ports import PORT_ERRORS
from meowcade.errors import MeowcadeError
from meowcade_firmware.console.receiving import BELL, GREETING

RAW_PROMPT = b"raw REPL; CTRL-B to exit\r\n"
LINK_ERRORS: tuple[type[Exception], ...] = (TransportError, *PORT_ERRORS)
ENTER_TIMEOUT_S = 10.0
SILENCE_TIMEOUT_S = 10.0
LONGEST_REPLY_S = 120.0
REBOOT_PATIENCE_S = 5.0
FIRST_ATTEMPT_S = 0.25
RING_PATIENCE_S = 0.4
MOST_UNANSWERED_BYTES = 1000  # a Meowbit drops what overflows its 1 KB ring

# Each board has a thread, and before Python 3.11.8 two that build syntax trees at once can fail (CPython's gh-106905).
PARSING = threading.Lock()


class BoardLostError(MeowcadeError):
    """The board went silent or its port went away."""


class BoardCodeError(MeowcadeError):
    """Code raised an exception on the board."""

    def __init__(self, port: str, traceback: str) -> None:
        super().__init__(f"The board on {port} reported {traceback.strip().splitlines()[-1]}")
        self.traceback = traceback


class _PatientReads:
    """Waits for all that is asked for, while the port itself times out quickly."""

    def __init__(self, port: serial.Serial) -> None:
        self.port = port

    def read(self, size: int) -> bytes:
        data = bytearray()
        deadline = time.monotonic() + SILENCE_TIMEOUT_S
        while len(data) < size:
            if piece := self.port.read(size - len(data)):
                data += piece
                deadline = time.monotonic() + SILENCE_TIMEOUT_S
            elif time.monotonic() > deadline:
                raise TransportError("no answer")
        return bytes(data)


class Repl(SerialTransport):  # type: ignore[misc]
    def __init__(self, port: serial.Serial) -> None:
        # The base class would open the port itself, and cannot tell why that failed.
        self.attach(port)

    def attach(self, port: serial.Serial) -> None:
        self.port = port
        self.serial = _PatientReads(port)
        self.device_name = str(port.port)

    def enter(self, timeout_s: float | None = None) -> None:
        """Interrupts whatever runs. Each attempt waits longer, for a board that is starting or cleaning up."""
        deadline = time.monotonic() + (timeout_s or ENTER_TIMEOUT_S)
        attempt_s = FIRST_ATTEMPT_S
        with self.explained():
            while time.monotonic() < deadline:
                # One Ctrl-C at a time: a second one breaks into the program's clean-up, or into a file write.
                self.port.write(b"\r\x03")
                self.port.write(b"\r\x01")
                if self._skip_to(RAW_PROMPT, attempt_s) and self._in_step():
                    return
                attempt_s = min(2 * attempt_s, 1.0)
        raise BoardLostError(
            f"The board on {self.device_name} does not answer. Switch it off and on without holding any button, "
            "wait five seconds and try again. If it still does not, run `meowcade doctor`."
        )

    def ring(self) -> bool:
        """Asks a running console to stand in for the REPL. False if none does."""
        with self.explained():
            self.port.write(bytes([BELL]))
            return self._skip_to(GREETING.encode(), RING_PATIENCE_S) and self._in_step()

    def run(self, code: str) -> bytes:
        """Runs code and returns what it printed."""
        self.start(code)
        return self.finish()

    def value(self, code: str) -> Any:  # noqa: ANN401
        """Runs code that prints one Python literal."""
        printed = self.run(code)
        try:
            with PARSING:
                return ast.literal_eval(printed.decode().strip())
        except (SyntaxError, ValueError):
            raise BoardLostError(f"The board on {self.device_name} gave a garbled answer. Try again.") from None

    def start(self, code: str) -> None:
        """Long code goes in answered pieces: mpremote paces it by the clock, which overruns a board that pauses."""
        data = code.encode()
        if len(data) > MOST_UNANSWERED_BYTES or re.search("[\x01-\x05]", code):  # those would be orders to the REPL
            self.run("_code=b''")
            for piece in _pieces(data):
                self.run(f"_code+={piece!r}")
            data = b"exec(globals().pop('_code'))"
        with self.explained():
            if not self.read_until(1, b">").endswith(b">"):
                raise TransportError("no prompt")
            self.port.write(data + b"\x04")
            if self.serial.read(2) != b"OK":
                raise TransportError("out of step")

    def start_unheard(self, code: str) -> None:
        """Sends short code to a board whose answers cannot be read."""
        with self.explained():
            self.port.write(b"\r\x01" + code.encode() + b"\x04")

    def finish(self) -> bytes:
        """Waits for started code to end."""
        with self.explained():
            printed, traceback = self.follow(SILENCE_TIMEOUT_S)
            if traceback:
                raise TransportExecError(printed, traceback.decode(errors="replace"))
        return bytes(printed)

    def expect(self, signal: bytes) -> None:
        """Waits for a byte from started code, and raises that code's error if it has ended instead."""
        byte = self.serial.read(1)
        if byte == b"\x04":
            raise TransportExecError(b"", self.read_until(1, b"\x04")[:-1].decode(errors="replace") or "an early end")
        if byte != signal:
            raise TransportError("out of step")

    def soft_reset(self) -> None:
        """Gives a fresh interpreter without running main.py. Use `Connection.soft_reset`, which is safe."""
        with self.explained():
            self.port.write(b"\x04")
            # Only the prompt counts: CircuitPython translates what it says before it.
            if not self.read_until(1, RAW_PROMPT, timeout=REBOOT_PATIENCE_S).endswith(RAW_PROMPT):
                self.enter()

    def read_until(
        self,
        min_num_bytes: int,
        ending: bytes,
        timeout: float | None = None,
        data_consumer: Callable[[bytes], None] | None = None,
        timeout_overall: float | None = None,
    ) -> bytes:
        """As mpremote's, but it wakes when a byte arrives, where that one sleeps 10 ms at a time."""
        data = bytearray()
        heard = started = time.monotonic()
        while not data.endswith(ending):
            byte = self.port.read(1)
            now = time.monotonic()
            if byte:
                data += byte
                heard = now
            if now - heard > (timeout or SILENCE_TIMEOUT_S) or now - started > (timeout_overall or LONGEST_REPLY_S):
                break
        return bytes(data)

    def close(self) -> None:
        with suppress(*PORT_ERRORS):
            self.port.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns the faults of mpremote and pyserial into errors for the user."""
        try:
            yield
        except TransportExecError as error:
            raise BoardCodeError(self.device_name, error.error_output) from error
        except LINK_ERRORS as error:
            raise BoardLostError(
                f"The board on {self.device_name} stopped answering. Check its cable and switch, then try again."
            ) from error

    def _skip_to(self, marker: bytes, timeout_s: float) -> bool:
        """Reads in bulk, to outrun a program that floods the port, and so may read past the marker."""
        deadline = time.monotonic() + timeout_s
        tail = b""
        while marker not in tail and time.monotonic() < deadline:
            tail = tail[-len(marker) :] + self.port.read(self.port.in_waiting or 1)
        return marker in tail

    def _in_step(self) -> bool:
        """Earlier attempts may have left prompts on the way. An answer to a fresh question comes after them all."""
        token = secrets.token_hex(4)
        self.port.write(f"print('{token}')\x04".encode())
        answer = f"{token}\r\n\x04\x04".encode()
        return self.read_until(1, answer, timeout_overall=1).endswith(answer)


def _pieces(data: bytes) -> Iterator[bytes]:
    while data:
        size = MOST_UNANSWERED_BYTES
        while len(f"_code+={data[:size]!r}") > MOST_UNANSWERED_BYTES:
            size = size * 7 // 8
        yield data[:size]
        data = data[size:]
