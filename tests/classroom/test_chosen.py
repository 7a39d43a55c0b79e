"""What `send` tells the console about a game is what the console would have read for itself."""

import io
from types import SimpleNamespace

import pytest

from meowcade.classroom.library import Library
from meowcade.classroom.saves import Files
from meowcade.classroom.send import _play_code
from meowcade.classroom.stored_games import StoredGame
from meowcade_boards.drivers.file_store import FileStore
from meowcade_firmware.console.between_games import choose_game
from meowcade_firmware.console.receiving import receive_game
from meowcade_firmware.console.session import Console
from meowcade_sim.board import create


@pytest.mark.parametrize(
    ("silent", "sound_on", "entries"), [(False, True, 0), (True, True, 3), (False, False, 10), (False, True, 12)]
)
def test_the_console_is_set_up_alike(silent, sound_on, entries, tmp_path):
    library = Library(Files({}))
    card, _ = library.add_game(StoredGame(b"data", {"maze.py": b""}), "Maze", "origin", "", [])
    library.silent, library.records.sound_on = silent, sound_on
    library.records.set_value(card.name, -entries)
    for number in range(entries):
        library.records.enter(card.name, "CAT", 10 + number)
    for name, data in (files := library.as_files()).items():
        (tmp_path / name).write_bytes(data)
    with create(paced=False, folder=tmp_path) as board:
        board.store = FileStore(str(tmp_path))
        sent = io.BytesIO(_play_code(Library(Files(files)), card.name).encode() + b"\x04")
        board.port = SimpleNamespace(read=sent.readinto)
        told, reading = Console(board), Console(board)
        receive_game(told)
        reading.wanted = card.name
        choose_game(reading)
        board.store.close()
    told_state, read_state = (
        (c.card[:4], c.silent, c.saved, c.kept, c.best, c.to_beat, c.sound.volume, c.sound.music_volume)
        for c in (told, reading)
    )
    assert told_state == read_state
