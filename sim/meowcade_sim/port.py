"""The simulator's serial port: in memory for tests, or a loopback socket for the bridge."""

import select
import socket
import time

ROOM_BYTES = 1024  # a Meowbit's ring; no write takes more
WAIT_S = 0.002
LONELY_S = 60


class MemoryPort:
    """A test adds to `incoming`, and takes from `outgoing`, which holds no more than a board's ring."""

    def __init__(self) -> None:
        self.incoming = bytearray()
        self.outgoing = bytearray()

    def take(self) -> bytes:
        sent = bytes(self.outgoing)
        self.outgoing.clear()
        return sent

    def read(self, buffer: bytearray) -> int:
        count = min(len(buffer), len(self.incoming))
        buffer[:count] = self.incoming[:count]
        del self.incoming[:count]
        return count

    def write(self, buffer: bytearray, start: int, stop: int) -> int:
        count = min(stop - start, ROOM_BYTES - len(self.outgoing))
        self.outgoing += buffer[start : start + count]
        return count

    def wait(self) -> None:
        time.sleep(0)  # lets a thread that plays the PC run


class SocketPort:
    """Serves one PC at a time, and outlives it, as a board does. Ends the program once left alone for a minute."""

    def __init__(self, lonely_s: float = LONELY_S) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.setblocking(False)
        self.url = f"socket://127.0.0.1:{self._listener.getsockname()[1]}"
        self._peer: socket.socket | None = None
        self._lonely_s = lonely_s
        self._alone_since = time.monotonic()

    def read(self, buffer: bytearray) -> int:
        peer = self._peer or self._accept()
        if not peer:
            return 0
        try:
            count = peer.recv_into(buffer)
        except BlockingIOError:
            return 0
        except ConnectionError:
            count = 0
        if not count:
            self._hang_up()
        return count

    def write(self, buffer: bytearray, start: int, stop: int) -> int:
        peer = self._peer or self._accept()
        if not peer:
            return 0
        try:
            return peer.send(buffer[start : min(stop, start + ROOM_BYTES)])
        except BlockingIOError:
            return 0
        except ConnectionError:
            self._hang_up()
            return 0

    def wait(self) -> None:
        """Returns when a byte or a PC arrives, or very soon anyway."""
        select.select([self._peer or self._listener], [], [], WAIT_S)

    def close(self) -> None:
        self._hang_up()
        self._listener.close()

    def _accept(self) -> socket.socket | None:
        try:
            self._peer, _ = self._listener.accept()
        except (BlockingIOError, ConnectionError):
            if time.monotonic() - self._alone_since > self._lonely_s:
                raise SystemExit from None
            return None
        self._peer.setblocking(False)
        self._peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return self._peer

    def _hang_up(self) -> None:
        if self._peer:
            self._peer.close()
        self._peer = None
        self._alone_since = time.monotonic()
