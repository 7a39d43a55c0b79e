"""What the firmware asks of a board. Once a board is built, nothing here allocates, unless it says so."""

from array import array
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from meowcade_firmware.engine.pool import words
from meowcade_firmware.engine.viper import public

if TYPE_CHECKING:
    from meowcade_firmware.engine.drawing.canvas import Canvas

# Buttons are bits of a mask.
LEFT = 1
RIGHT = 2
UP = 4
DOWN = 8
A = 16
B = 32
MENU = 64
DPAD = LEFT | RIGHT | UP | DOWN
BUTTON_COUNT = 7

# Stamps are microseconds that wrap at 2^30, every 17.9 minutes.
STAMP_MASK = (1 << 30) - 1
NO_STAMP = -1

STORE_BLOCK = 512
SAVE_BYTES = 4084  # with its header and checksum, one erase sector
SAVE_PAGES = 6
CALIBRATION_PAGE = 5

ANY_EDGE = 2  # for a sensor, whose output may rest high or low

FULL_TILT = 1000
RED_LIGHT = 1
GREEN_LIGHT = 2


class Clock(Protocol):
    resolution_us: int
    paced: bool  # False where time is virtual and a nap takes none

    def now_us(self) -> int: ...

    def nap(self, most_us: int) -> None:
        """Rests for no longer than that. It may return early, and does soon after a byte reaches the port."""


class Display(Protocol):
    def set_palette(self, rgb: bytes | bytearray) -> None:
        """Takes red, green and blue for each of the 32 colours. The next `show` repaints everything."""

    def show(self, canvas: "Canvas", until_us: int = NO_STAMP) -> bool:
        """Sends what changed since the last call. The last piece may still be on the wire when this returns.

        Once that stamp has passed it may return False, and leave the rest for the next call.
        """

    def show_part(self, canvas: "Canvas", left: int, top: int, width: int, height: int) -> int:
        """Sends one rectangle now, clipped to the screen, and returns the stamp at which its last pixel left."""

    def wait(self) -> None:
        """Returns once the bus is idle."""


class Buttons(Protocol):
    held: int  # as of the last poll, and including taps that were over by then
    pressed: int  # went down between the last two polls
    pointer_x: int  # where a mouse is, in eighths of a pixel; -1 unless one moved between the last two polls
    pointer_y: int

    def poll(self) -> None: ...

    def stamp_us(self, index: int) -> int:
        """When button `1 << index`, which is in `pressed`, first made contact."""


class Buzzer(Protocol):
    @public
    def tone(self, hz: int, volume: int) -> None:
        """Sounds until the next call; 0 Hz is silence. Volume is 0 to 100."""

    def sample(self, number: int, volume: int) -> bool:
        """Starts a study's own recording in place of any tone, until the next `tone`. False if it cannot."""


class Tilt(Protocol):
    """The way that a marble on the screen would roll, in thousandths of g: at most FULL_TILT either way."""

    x: int  # to the right
    y: int  # down

    def poll(self) -> None:
        """Call it once a tick, after the buttons'."""


class Lights(Protocol):
    lit: int

    def show(self, lights: int) -> None:
        """Lights exactly those in this mask of RED_LIGHT and GREEN_LIGHT."""


class Port(Protocol):
    """The serial port to the PC. Neither call ever waits."""

    def read(self, buffer: bytearray) -> int:
        """Fills the start of the buffer with what has arrived, and returns the count."""

    def write(self, buffer: bytearray, start: int, stop: int) -> int:
        """Sends as much of buffer[start:stop] as there is room for, and returns the count."""


class TriggerPins(Protocol):
    echo_buttons: int  # a press of one of these starts a pulse at once, from its interrupt

    def open(self, listen: int, drive: bool) -> None:
        """Claims the input pin, the output pin or both. `listen` may be ANY_EDGE. May allocate."""

    def take_edge_us(self) -> int:
        """The stamp of the oldest edge on the input not yet taken, or NO_STAMP."""

    def take_skipped(self, which: int) -> int:
        """How many edges were only a pulse's bounce (0), or how many pulses found no room (1), since the last call."""

    def pulse(self) -> None:
        """Raises the output now. It falls by itself about 5 ms later."""


class Store(Protocol):
    """What outlives a power cut. A cut in any call harms no other file. Every call waits for the display's bus."""

    def load_save(self, page: int = 0) -> bytes:
        """That page's last whole save, or b"" if there is none. Allocates."""

    def store_save(self, data: bytes, page: int = 0) -> None:
        """Keeps up to SAVE_BYTES. After a cut, `load_save` gives these bytes or the earlier ones. Allocates."""

    @public
    def reserve_study(self, size: int) -> None:
        """Makes the study area at least this long, or raises OSError. Allocates."""

    def write_study(self, offset: int, block: bytearray) -> None:
        """Writes one STORE_BLOCK at a multiple of it. Draw nothing until `sync`. Allocates."""

    def sync(self) -> None: ...

    def open_pack(self, name: str | None) -> None:
        """Chooses what `read` reads: a file installed with the firmware, or with None the study area. Allocates.

        "name@offset" reads from that offset of the file.
        """

    def read(self, offset: int, buffer: "bytearray | array[int]", size: int) -> None:
        """Copies `size` bytes of the open pack to the start of the buffer. Past its end they are undefined."""


@public
class Board:
    """Each board's `wiring.create()` returns one of these."""

    # A board may set these for the console, and for the screen that follows flashing. Each is dropped after one call.
    # It has left its screen waking while the console loads, and this ends that.
    waking: Callable[[], None] | None = None
    # It needs a person to say what its screen shows. This asks at the foot of a picture, or of one of its own.
    question: "Callable[[Canvas | None], None] | None" = None

    # A board with a small heap sets these for the console. By default they do nothing.
    # Frees every name that the interpreter has met since the first call. No code that was loaded since may be left, nor
    # any string that was made since: it may be one of those names.
    forget_names: Callable[[], object] = int
    # Takes all that is in a module which will never run again.
    empty_module: Callable[[object], object] = bool
    # Gives a pupil's game some of the display's heap, until `end_lasting`.
    make_room: Callable[[], object] = int
    # Clears the stack below its caller. The collector takes any word there for a pointer, and calls leave many behind.
    wipe_stack: Callable[[], object] = int

    def __init__(
        self,
        name: str,
        clock: Clock,
        display: Display,
        buttons: Buttons,
        buzzer: Buzzer,
        port: Port,
        store: Store,
        pins: TriggerPins | None,
    ) -> None:
        self.name = name
        self.clock = clock
        self.display = display
        self.buttons = buttons
        self.buzzer = buzzer
        self.port = port
        self.store = store
        self.pins = pins
        # For large buffers that last as long as a study or a game: a board may have room for them outside its heap.
        # The bytes may hold anything at first. The words are zero, and the store must not be written once they exist.
        self.lasting_buffer: Callable[[int], bytearray] = bytearray
        self.lasting_words: Callable[[int], array[int]] = words

    def load_outside_heap(self, borrow: int, modules: Sequence[str], least_bytes: int) -> None:
        """A board with a small heap loads these modules, and keeps as much of their code as it can outside the heap.

        It borrows that many bytes from the display for them. Functions of under `least_bytes` wait until all is loaded.
        Until `end_lasting` the store may refuse to be written.
        """

    def make_bands_uneven(self, eighths: int) -> None:
        """Until `end_lasting`, one band has that share of their room. It suits long ticks, if painting is quick."""

    def end_lasting(self) -> None:
        """Takes back the room of moved code and every lasting buffer, which must not be used again.

        The store then looks at its files afresh. So call it too once the PC has written to them, before drawing.
        """

    def open_tilt(self) -> Tilt:
        """Loads a driver, so it allocates. Without a sensor, the direction keys stand in."""
        self.display.wait()
        from meowcade_firmware.engine.stand_ins import KeyTilt

        return KeyTilt(self.buttons)

    def open_lights(self) -> Lights:
        """Loads a driver, so it allocates."""
        self.display.wait()
        from meowcade_firmware.engine.stand_ins import UnseenLights

        return UnseenLights()


def elapsed_us(earlier: int, later: int) -> int:
    """The signed time between two stamps less than nine minutes apart."""
    difference = (later - earlier) & STAMP_MASK
    return difference if difference < 1 << 29 else difference - STAMP_MASK - 1


def after_us(stamp: int, wait_us: int) -> int:
    # Adding first could reach 2^30, which a 32-bit board would have to allocate.
    return (stamp - STAMP_MASK - 1 + wait_us) & STAMP_MASK
