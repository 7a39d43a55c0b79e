"""Boards made of CPython threads, on real pseudo-terminals. They run the PC's code against files kept in a dict."""

import binascii
import builtins
import errno
import hashlib
import io
import os
import select
import struct
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from functools import cache
from types import SimpleNamespace as Namespace
from unittest import mock

from serial.tools.list_ports_common import ListPortInfo

from meowbit_rig.drive import FLASH_SIZE, Drive
from meowcade_firmware.tools.done import READY
from support.unix import pseudo_terminal

# The interpreter, its version, the machine and the USB ID.
KINDS = {
    "meowbit": ("micropython", "v1.9.4-1433-g25371a707 on 2019-10-23", "MEOWBIT with STM32F401xE", (0xF055, 0x9800)),
    "old meowbit": ("micropython", "v1.9.4-622-g06ff7fa on 2019-05-20", "MEOWBIT with STM32F401xE", (0xF055, 0x9800)),
    "circuitpython meowbit": ("circuitpython", "9.2.1 on 2024-11-20", "MEOWBIT with STM32F401xE", (0x239A, 0x80CF)),
    "pyboard": ("micropython", "v1.24.0 on 2024-10-25", "PYBv1.1 with STM32F405RG", (0xF055, 0x9800)),
    "pico": ("micropython", "v1.29.0 on 2026-08-01", "Raspberry Pi Pico with RP2040", (0x2E8A, 0x0005)),
    "old pico": ("micropython", "v1.25.0 on 2025-04-15", "Raspberry Pi Pico with RP2040", (0x2E8A, 0x0005)),
    "pico2": ("micropython", "v1.29.0 on 2026-08-01", "Raspberry Pi Pico2 with RP2350", (0x2E8A, 0x0005)),
    "pybadge": ("circuitpython", "10.0.3 on 2025-10-17", "Adafruit Pybadge with samd51j19", (0x239A, 0x8034)),
    "pygamer": ("circuitpython", "10.0.3 on 2025-10-17", "Adafruit PyGamer with samd51j19", (0x239A, 0x803E)),
    "trigger box": ("micropython", "", "", (0x0403, 0x6001)),
}
# A Meowbit's, as measured on the rig.
LATENCY_S = {"call": 0.004, "open": 0.012, "read byte": 1.9e-6, "write byte": 24e-6, "commit": 0.3, "start": 1.3}
RAW_PROMPT = b"raw REPL; CTRL-B to exit\r\n>"
VOLUME_BLOCK = 0x100
# A boot block for 2 MB in clusters of 1 KB, and the start of its FAT.
BLANK_DRIVE = (bytes(11) + struct.pack("<HBHBHHBH", 512, 2, 1, 1, 512, 4096, 0xF8, 7)).ljust(54, b"\0") + b"FAT"
BLANK_DRIVE = BLANK_DRIVE.ljust(510, b"\0") + b"\x55\xaa\xf8\xff\xff"
_compiled = cache(lambda code: compile(code, "<stdin>", "exec"))


class Gone(BaseException):
    """The port has closed under the board's code."""


class FakeDevice:
    """Its faults: `drops_writes`, `silent_after` (bytes written), `swallows` (Ctrl-Cs), `floods` and `boot_s`."""

    def __init__(self, kind="meowbit", files=None, slow=False, **faults):
        self.kind, self.slow = kind, slow
        self.files = dict(files or {})
        self.folders = {path[:at] for path in self.files for at in range(len(path)) if path[at] == "/"}
        self.unique_id = os.urandom(12)
        self.serial_number = self.unique_id.hex().upper()[:12]
        self.drive_shown = "pico" not in kind
        self.mounted = False  # by the PC; a write meanwhile is noted in `corrupted`
        self.corrupted = self.drops_writes = self.floods = False
        self.silent_after = None
        self.swallows = self.boot_s = self.away_s = self.written_bytes = 0
        self.room_bytes = 500_000
        self.reboot_text = b"MPY: soft reboot"
        self._laid_out, self._notes = None, {}
        self.on_write = lambda: None
        self.heard = bytearray()
        self.launched, self.ports = [], []
        self.held = []  # keeps its old ports' names from going to a test in another process
        self.says = b""  # when a game is started
        self.running = "main"
        self.port = self._thread = None
        vars(self).update(faults)

    def plug(self):
        self._plugged = True
        self._appear()
        self._thread = threading.Thread(target=self._live, daemon=True)
        self._thread.start()

    def unplug(self):
        if self._thread:
            self._plugged = False
            with suppress(OSError):
                os.write(self._wake[1], b"\0")
            self._thread.join()
            self._thread = None

    def _appear(self):
        self._fd, other = pseudo_terminal()
        self.held.append(other)
        self._wake = os.pipe()
        os.set_blocking(self._fd, False)
        self._input = bytearray()
        self.port = os.ttyname(other)
        self.ports.append(self.port)

    def _vanish(self, *others):
        self.port = None
        for descriptor in others:
            os.close(descriptor)

    def _come_back(self, drive_shown):
        """Under another name, as on Windows when the USB mode changes."""
        time.sleep(0.02)
        old = (self._fd, *self._wake)
        self.port = None
        self.drive_shown = drive_shown
        self._appear()
        port, self.port = self.port, None
        self._vanish(*old)
        time.sleep(self.away_s)
        self.port = port

    # ---- the REPL

    def _live(self):
        with suppress(Gone):
            time.sleep(self.boot_s)
            self._reset()
            self._start_main()
            while True:
                self._serve_raw_repl() if self._take(1) == b"\x01" else None
        self._vanish(self._fd, *self._wake)

    def _start_main(self):
        self.running = "main"
        with suppress(KeyboardInterrupt):
            self._be_busy()
        self.running = None

    def _be_busy(self):
        while True:
            while self.floods and not self._input and not select.select([self._fd, self._wake[0]], [], [], 0)[0]:
                with suppress(BlockingIOError):
                    os.write(self._fd, b"spam " * 100)
                time.sleep(0.001)
            if self._take(1) == b"\x03":
                if not self.swallows:
                    raise KeyboardInterrupt
                self.swallows -= 1

    def _serve_raw_repl(self):
        self._send(RAW_PROMPT)
        code = b""
        while (byte := self._take(1)) != b"\x02":
            if byte == b"\x01":
                self._send(b"R\x00" if code == b"\x05A" else RAW_PROMPT)
            elif byte == b"\x04" and code:
                self._execute(code)
            elif byte == b"\x04":
                self._reset()
                self._send(b"OK\r\n" + self.reboot_text + b"\r\n" + RAW_PROMPT)
            code = b"" if byte in b"\x01\x03\x04" else code + byte
        if self._take(1) == b"\x04":
            self._send(b">>> \r\n" + self.reboot_text + b"\r\n")
            self._reset()
            self._start_main()

    def _execute(self, code):
        self._send(b"OK")
        self._pause("call")
        error = ""
        try:
            exec(_compiled(code), self._globals)
        except (Exception, KeyboardInterrupt) as raised:
            error = f"Traceback (most recent call last):\r\n{type(raised).__name__}: {raised}\r\n"
        self._send(b"\x04" + error.encode() + b"\x04>")

    def _take(self, count):
        while len(self._input) < count:
            select.select([self._fd, self._wake[0]], [], [])
            if not self._plugged:
                raise Gone
            data = os.read(self._fd, 4096)
            self.heard += data
            if self.silent_after is None or self.written_bytes < self.silent_after:
                self._input += data
        data = bytes(self._input[:count])
        del self._input[:count]
        return data

    def _send(self, data):
        data = bytes(data)
        while data and self._plugged:
            try:
                data = data[os.write(self._fd, data) :]
            except BlockingIOError:
                select.select([self._wake[0]], [self._fd], [])

    def _receive(self, count, timeout=None):
        data = b""
        while len(data) < count:
            data += self._take(1)
            interrupted = data[-1] == 3 or 3 in self._input[: count - len(data)]
            if interrupted:
                raise KeyboardInterrupt
            data += self._take(min(len(self._input), count - len(data)))
        return data

    def _pause(self, what, count=1):
        if self.slow:
            time.sleep(LATENCY_S[what] * count)

    # ---- the interpreter's modules

    def _reset(self):
        implementation, version, machine, _ = KINDS[self.kind]
        circuitpython = implementation == "circuitpython"
        self._root = "/" if circuitpython or "pico" in self.kind else "/flash/"
        stream = Namespace(write=self._send)
        volume = {"mkdir": self._mkdir, "rmdir": self._rmdir, "remove": self._remove}
        system = Namespace(
            uname=lambda: Namespace(machine=machine, version=version),
            listdir=self._listdir,
            rename=self._rename,
            stat=self._stat,
            statvfs=lambda _: (1024, 0, 0, (self.room_bytes - sum(map(len, self.files.values()))) // 1024),
            VfsFat=lambda _: Namespace(open=self._open, **volume),
            **dict.fromkeys(("mount", "umount", "chdir", "sync"), lambda *_: None),
            **volume,
        )
        modules = {
            "os": system,
            "io": io,
            "struct": struct,
            "time": time,
            "binascii": binascii,
            "sys": Namespace(
                implementation=Namespace(name=implementation),
                platform="fake",
                path=[],
                modules={},
                stdin=Namespace(read=lambda count: self._receive(count).decode()),
                stdout=Namespace() if circuitpython else Namespace(buffer=stream),
            ),
            "launcher": Namespace(done=self._done, console=self._console),
            f"{self.kind}_wiring": Namespace(create=lambda panel=b"", program="": None),
        }
        if circuitpython:
            modules |= {
                "usb_cdc": Namespace(console=stream),
                "supervisor": Namespace(runtime=Namespace()),
                "microcontroller": Namespace(cpu=Namespace(uid=bytearray(self.unique_id)), reset=self._hard_reset),
                "storage": Namespace(getmount=lambda _: Namespace(readonly=self.drive_shown), remount=self._remount),
            }
        else:
            modules |= {"hashlib": hashlib, "machine": Namespace(unique_id=lambda: self.unique_id), "pyb": self._pyb()}
            modules["stm"] = Namespace(RCC=0, mem32=defaultdict(int))
        if self.kind == "circuitpython meowbit":
            modules["binascii"] = Namespace(a2b_base64=binascii.a2b_base64)
        if not circuitpython:
            modules |= {f"u{name}": modules[name] for name in ("binascii", "hashlib", "io", "machine", "os", "struct")}
        if self.kind != "old meowbit":
            modules["meowcade_probe"] = Namespace(double=lambda value: 2 * value)

        def import_(name, *_):
            if name not in modules:
                raise ImportError(f"no module named {name!r}")
            return modules[name]

        def print_(value, end="\n"):
            self._send(f"{value}{end}".replace("\n", "\r\n").encode())

        self._globals = {
            "__name__": "__main__",
            "__builtins__": vars(builtins) | {"__import__": import_, "open": self._open, "print": print_},
        }

    def _pyb(self):
        def usb_mode(*mode):
            if mode and mode[0]:
                self._come_back("MSC" in mode[0])
            return "VCP+MSC" if self.drive_shown else "VCP"

        def pin(*_, **__):
            return Namespace(value=lambda: 1)

        pin.IN = pin.OUT_PP = pin.PULL_UP = 0

        def ioctl(operation, _):
            return VOLUME_BLOCK + FLASH_SIZE // 512 if operation == 4 else self._pause("commit")

        flash = Namespace(readblocks=self._readblocks, writeblocks=self._writeblocks, ioctl=ioctl)
        port = Namespace(recv=self._receive, send=lambda data, timeout=0: self._send(data))
        return Namespace(Pin=pin, delay=lambda _: None, usb_mode=usb_mode, Flash=lambda: flash, USB_VCP=lambda: port)

    def _remount(self, _, readonly):
        if self.mounted:
            raise RuntimeError("Cannot remount path when visible via USB.")
        self.drive_shown = readonly

    def _hard_reset(self):
        self._come_back(b"disable_usb_drive" not in self.files.get("boot.py", b""))
        self._reset()

    def _console(self, _, game=None, at_once=False):
        self.launched.append(game)
        self._send(self.says)
        self._be_busy()

    def _done(self, *_):
        self.launched.append("done")
        self._pause("start")
        self._send(READY)
        self._be_busy()

    # ---- a Meowbit's flash chip: the files, laid out as FAT whenever they have changed

    def _drive(self):
        if self._laid_out != (self.files, self.folders):
            self._image = Drive(bytearray(BLANK_DRIVE.ljust(FLASH_SIZE, b"\0")))
            # What is written in place comes first, and so stays where it is.
            for path in sorted(self.files, key=lambda path: (not path.endswith(".dat"), "games" in path, path)):
                self._image.put(path.encode(errors="surrogateescape").decode("cp437"), self.files[path])
            self._laid_out = dict(self.files), set(self.folders)
        return self._image

    def _readblocks(self, block, buffer):
        at = (block - VOLUME_BLOCK) * 512
        buffer[:] = self._notes.get(block) or self._drive().image[at : at + len(buffer)]

    def _writeblocks(self, block, data):
        drive, at = self._drive(), (block - VOLUME_BLOCK) * 512
        if not at:
            self.files, self.folders = {}, set()
        elif at >= FLASH_SIZE - 4 * 4096:
            self._notes[block] = bytes(data)
        elif not self.drops_writes:
            self.written_bytes += len(data)
            drive.image[at : at + len(data)] = data
            for path in [path for path in self.files if path.endswith(("scores.dat", "games.dat"))]:
                self.files[path] = self._laid_out[0][path] = drive.get(path)

    # ---- files

    def _path(self, address):
        address = address.decode(errors="surrogateescape") if isinstance(address, bytes) else address
        return f"{address}/".removeprefix(self._root).strip("/")

    def _listdir(self, address):
        folder = self._path(address)
        paths = (path.rpartition("/") for path in [*self.folders, *self.files])
        return [name.encode(errors="surrogateescape") for parent, _, name in paths if parent == folder]

    def _stat(self, address):
        path = self._path(address)
        return (0x4000,) + (0,) * 9 if path in self.folders else (0x8000,) + (len(self.files[path]),) * 9

    def _changing(self, address):
        if self.drive_shown and KINDS[self.kind][0] == "circuitpython":
            raise OSError(errno.EROFS)
        self.corrupted |= self.mounted or self.drive_shown
        self.on_write()
        return self._path(address)

    def _mkdir(self, address):
        self.folders.add(self._changing(address))

    def _rmdir(self, address):
        if self._listdir(address):
            raise OSError(errno.ENOTEMPTY)
        self.folders.remove(self._changing(address))

    def _remove(self, address):
        del self.files[self._changing(address)]

    def _rename(self, old, new):
        self.files[self._changing(new)] = self.files.pop(self._path(old))

    @contextmanager
    def _open(self, address, mode):
        self._pause("open")
        if mode == "rb":
            if self._path(address) not in self.files:
                raise OSError(errno.ENOENT)
            self._pause("read byte", len(self.files[self._path(address)]))
            yield io.BytesIO(self.files[self._path(address)])
            return
        path = self._changing(address)
        if path.rpartition("/")[0] not in {"", *self.folders}:
            raise OSError(errno.ENOENT)
        self.files[path] = b"" if mode == "wb" else self.files.get(path, b"")
        at = len(self.files[path])

        def seek(offset, whence=0):
            nonlocal at
            at = offset + bool(whence) * len(self.files[path])
            self.files[path] = self.files[path].ljust(at, b"\0")

        def write(data):
            nonlocal at
            self._pause("write byte", len(data))
            self.written_bytes += len(data)
            if not self.drops_writes:
                self.files[path] = self.files[path][:at] + data + self.files[path][at + len(data) :]
                at += len(data)

        yield Namespace(write=write, seek=seek)


@contextmanager
def attached(*devices, volumes=list, mount_patience_s=0):
    """Plugs the devices in. The PC then sees no other port, and only the drives that `volumes()` gives."""

    def comports():
        listed = []
        for device in devices:
            if port := device.port:
                info = ListPortInfo(port, skip_link_detection=True)
                (info.vid, info.pid), info.serial_number = KINDS[device.kind][3], device.serial_number
                listed.append(info)
        return listed

    with (
        mock.patch("serial.tools.list_ports.comports", comports),
        mock.patch("meowcade.devices.drives.volumes", volumes),
        mock.patch("meowcade.devices.drives.MOUNT_PATIENCE_S", mount_patience_s),
        mock.patch("meowcade.devices.drives._output", lambda _: None),
    ):
        try:
            for device in devices:
                if getattr(device, "plugged_at_first", True):
                    device.plug()
            yield
        finally:
            for device in devices:
                device.unplug()
                while device.held:
                    os.close(device.held.pop())
