"""One `meowcade send`: the game is sent, followed, and perhaps sent again at each save."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from meowcade.classroom.choices import PupilGame, pupil_game
from meowcade.classroom.games.messages import in_file
from meowcade.classroom.games.watching import Saves
from meowcade.classroom.send import lines_from, send_game
from meowcade.devices.connection import Connection
from meowcade.devices.repl import BoardLostError
from meowcade.errors import MeowcadeError

POLL_S = 0.1


class Sending:
    def __init__(
        self,
        path: Path,
        backups: Path,
        replacing: bool,
        say: Callable[[str], None],
        warn: Callable[[str], None],
        prepare: Callable[[Path], PupilGame] = pupil_game,
    ) -> None:
        self.path, self.backups, self.replacing, self.say, self.warn = path, backups, replacing, say, warn
        self.prepare = prepare
        self.title: str | None = None  # of the card that this has sent
        self.failed = False

    def run(self, find_port: Callable[[], str], watch: bool, follow: bool) -> bool:
        """False if the game, as it was last saved, was refused or went wrong on the board."""
        if not watch:
            game = self.prepare(self.path)  # first, so that one which is refused leaves the board playing
            with Connection(find_port(), gently=True) as connection:
                self._send(connection, game, "Ctrl-C stops listening, and the game goes on." * follow)
                with suppress(KeyboardInterrupt):
                    if follow:
                        self._follow(connection, lambda: False)
            return not self.failed
        saves = Saves(self.path)
        with suppress(KeyboardInterrupt):
            while True:
                try:
                    self._watch(find_port, saves)
                except MeowcadeError as error:
                    if not (self.title or self.path.is_file()):
                        raise
                    self.failed = True
                    self.warn(f"{error}\nSave {self.path.name} to try again.")
                while not saves.changed():
                    time.sleep(POLL_S)
        return not self.failed

    def _watch(self, find_port: Callable[[], str], saves: Saves) -> None:
        """Until the board goes, or a save is refused."""
        game = self.prepare(self.path)
        with Connection(find_port(), gently=True) as connection:
            self._send(connection, game, "Save it to send it again. Ctrl-C ends this.")
            while self._follow(connection, saves.changed):
                game = self.prepare(self.path)
                connection.interrupt(gently=True)
                self._send(connection, game, "")

    def _send(self, connection: Connection, game: PupilGame, advice: str) -> None:
        # However much a save changes, it is still the same game.
        game = replace(game, title=self.title or game.title)
        card, said = send_game(connection, game, self.backups, self.replacing or bool(self.title))
        self.title, self.failed = card.title, False
        self.say(" ".join([*said, f"Starting {card.title} on {connection.port}.", advice]).strip())

    def _follow(self, connection: Connection, saved: Callable[[], bool]) -> bool:
        """True if it ended at a save."""
        try:
            for line in lines_from(connection):
                if line is None:
                    if saved():
                        return True
                elif error := in_file(line, self.path):
                    self.failed = True
                    self.warn(error)
                else:
                    self.say(line)
        except BoardLostError:
            self.say("The board has been unplugged. The game stays in its menu.")
        else:
            self.failed = True
            self.warn("Meowcade stopped on the board. Switch it off and on.")
        return False
