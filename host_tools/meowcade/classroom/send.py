"""Puts one game on a board, starts it, and passes on what it says."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from meowcade.classroom import usb_drive
from meowcade.classroom.cards import Card
from meowcade.classroom.chip import Chip
from meowcade.classroom.choices import Choices, PupilGame
from meowcade.classroom.disk import Disk
from meowcade.classroom.library import Library
from meowcade.classroom.storage import FileStorage, SectorStorage, Storage
from meowcade.classroom.volume import DamagedDriveError
from meowcade.devices.connection import Connection
from meowcade.devices.models import CIRCUITPYTHON
from meowcade.devices.programs import require_current_build
from meowcade.firmware.startup import launch_code
from meowcade_firmware.console.records import TABLE_ENTRIES
from meowcade_firmware.console.settings import CARD_FILE, SETTINGS_PAGE

LONGEST_LINE = 2000
# What the REPL says when a console that the PC started has stopped, and when one that started at power-on has.
CONSOLE_ENDED = re.compile(r"\x04|^MicroPython \S+ on [\d-]+; \w+ with STM32", re.MULTILINE)


def send_game(
    connection: Connection, game: PupilGame, backups: Path, replacing: bool = False
) -> tuple[Card, list[str]]:
    """Returns the game's card, and sentences that say what changed. The game is starting when this returns."""
    require_current_build(connection)
    choices = Choices(pupil_games=[game], replace=replacing)
    with usb_drive.undone_if_refused(connection, lambda: False):
        sent = _send_in_place(connection, choices)
    if not sent:
        from meowcade.classroom.install import Order, install

        connection.leave_console()
        report, cards = install(connection, Order(backups, choices), lambda *_: None)
        sent = cards[0], [report], ""
    card, said, play_code = sent
    if connection.in_console:
        connection.repl.start(play_code)
    else:
        connection.soft_reset()
        connection.repl.start(launch_code(connection.identity.model.name, "console", f"{card.name!r},True"))
    return card, said


def _play_code(library: Library, name: str) -> str:
    """For a console that is running: see `console/receiving.py` in the firmware."""
    card = next(card for card in library.cards if card.name == name)
    records, line = library.records, "\t".join(card[: CARD_FILE + 1])
    volume = 100 * (records.sound_on and not library.silent)
    best, to_beat = (records.score(name, place) for place in (0, TABLE_ENTRIES - 1))
    return f"play{line, library.silent, records.value(name), volume, best, to_beat}"


def _send_in_place(connection: Connection, choices: Choices) -> tuple[Card, list[str], str] | None:
    """None where that could harm something else, so that a backup must come first."""
    if connection.identity.implementation == CIRCUITPYTHON or usb_drive.is_exposed(connection):
        return None
    if not connection.in_console:
        connection.soft_reset()
    storage: Storage = (
        SectorStorage(Chip(connection)) if connection.identity.is_kittenbot else FileStorage(Disk(connection))
    )
    with suppress(DamagedDriveError):
        library = Library(storage)
        if library.saves.pages[SETTINGS_PAGE]:  # otherwise a flash was not finished
            said, cards = choices.apply(library)
            if not storage.lacking(library):
                storage.store(library)
                return cards[0], said, _play_code(library, cards[0].name)
    return None


def lines_from(connection: Connection) -> Iterator[str | None]:
    """What the started game prints, until the board's program ends. None comes whenever there is nothing new."""
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    port, waiting = connection.repl.port, ""
    while True:
        with connection.repl.explained():
            waiting += decoder.decode(port.read(port.in_waiting or 1))
        waiting, *ended = CONSOLE_ENDED.split(waiting, 1)
        *lines, waiting = waiting.split("\n")
        if waiting and (ended or len(waiting) > LONGEST_LINE):
            lines, waiting = [*lines, waiting], ""
        # A game's text must stay text, and not steer the terminal.
        yield from ("".join(c for c in line if c.isprintable() or c == "\t") for line in lines)
        if ended:
            return
        yield None
