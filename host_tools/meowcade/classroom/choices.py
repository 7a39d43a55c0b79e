"""What a teacher asks `flash` or `send` to change. Whatever is not asked for stays as the board has it."""

import os
import platform
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from meowcade.classroom.cards import BUILT_IN, PUPIL, Card, built_in_card, card_name, card_title
from meowcade.classroom.library import Library, owned_title
from meowcade.classroom.origins import origin_of
from meowcade.classroom.stored_games import StoredGame
from meowcade.errors import MeowcadeError
from meowcade_firmware.console.settings import MOST_CARDS

if TYPE_CHECKING:
    from meowcade.classroom.games.prepare import PreparedGame

MOST_NAME_CHARACTERS = 16
MENU = "menu"  # in place of a game to start


@dataclass(frozen=True)
class PupilGame:
    game: StoredGame
    title: str
    origin: str = ""
    owner: str = ""  # the name of its folder, which tells it from another game of the same title


@dataclass(frozen=True)
class Choices:
    games: Sequence[Card] | None = None  # the built-in games that appear, in order
    start: str | None = None
    silent: bool | None = None
    level_packs: Mapping[str, bytes] = field(default_factory=dict)  # by title
    pupil_games: Sequence[PupilGame] = ()
    replace: bool = False  # a game takes the place and the scores of any other of its title
    remove: Sequence[str] = ()
    board_name: str | None = None
    afresh: bool = False
    found: set[str] = field(default_factory=set)  # those of `remove` that some board has had

    def apply(self, library: Library) -> tuple[list[str], list[Card]]:
        """Returns sentences that say what changed, and the cards of the pupils' games. Raises MeowcadeError."""
        said = self._clear(library) if self.afresh else []
        for name in self.remove:
            card = library.find(name)
            if card or card_name(name) in library.tables:
                self.found.add(name)
                library.remove(card.name if card else card_name(name))
                said.append(f"Removed {card.title} and its scores." if card else f"Removed the scores of {name}.")
            else:
                said.append(f"It had no game called {name!r}.")
        if self.games is not None:
            hidden = [card.title for card in library.cards if card.is_built_in and card not in self.games]
            library.cards = [*self.games, *library.added_cards]
            said += _sentence("Took", hidden, " off the menu")
        cards = self._add(library, said)
        said += self._set(library)
        library.check()
        return said, cards

    def _set(self, library: Library) -> list[str]:
        said = []
        if self.start is not None:
            card = library.find(self.start)
            if not card and card_name(self.start) != MENU:
                names = ", ".join([*(card_name(card.title) for card in library.cards), MENU])
                raise MeowcadeError(f"{self.start!r} cannot start: it is not in the menu. Choose from {names}.")
            library.start = card.name if card else ""
            said.append(f"It opens {card.title if card else 'the menu'} at power-on.")
        if library.start not in (card.name for card in library.cards):
            library.start = ""
        if self.silent is not None:
            library.silent = self.silent
            library.records.sound_on |= not self.silent
            said.append(f"Its sound is {'off' if self.silent else 'on'}.")
        if self.board_name is not None:
            library.board_name = self.board_name
            said.append(f"It is called {self.board_name}." if self.board_name else "It has no name.")
        return said

    def _clear(self, library: Library) -> list[str]:
        gone = [card.title for card in library.added_cards] + ["all scores"] * bool(library.tables)
        for name in {*library.tables, *(card.name for card in library.cards)}:
            library.remove(name)
        library.cards, library.silent, library.records.sound_on = list(BUILT_IN.values()), False, True
        return _sentence("Removed", gone)

    def _add(self, library: Library, said: list[str]) -> list[Card]:
        cards: list[Card] = []
        added: list[str] = []
        replaced: list[str] = []
        before = list(library.cards)
        for title, pack in self.level_packs.items():
            card, is_new = library.add_levels(title, pack)
            if card not in before:
                (added if is_new else replaced).append(card.title)
        for pupils in self.pupil_games:
            namesake = library.find(pupils.title)
            others = [card for card in library.cards if card.kind == PUPIL and card not in cards]
            replaceable = others if self.replace else []
            card, is_new = library.add_game(pupils.game, pupils.title, pupils.origin, pupils.owner, replaceable)
            cards.append(card)
            if is_new and namesake:
                advice = " If it is a new version of that one, add --replace." if namesake in others else ""
                said.append(f"Another game is called {namesake.title}, so this one is {card.title}.{advice}")
            if card not in before:
                (added if is_new else replaced).append(card.title)
        said[:0] = _sentence("Added", added) + _sentence("Updated", replaced)
        return cards


def built_in_cards(names: str) -> list[Card]:
    """From names parted by commas, or "none"."""
    named = [name.strip() for name in re.split("[,;]", names)]
    return list(dict.fromkeys(built_in_card(name) for name in named if name.casefold() not in ("", "none")))


def board_name(text: str) -> str:
    """As the menu's font can show it. An empty one takes the name away."""
    name = text if re.fullmatch("[ -~]*", text) else card_title(text)
    if len(name := name.strip()) > MOST_NAME_CHARACTERS:
        raise MeowcadeError(f"A board's name has at most {MOST_NAME_CHARACTERS} characters, and {text!r} has more.")
    return name


def level_packs(paths: Sequence[Path]) -> dict[str, bytes]:
    packs: dict[str, bytes] = {}
    for path in paths:
        from meowcade.study.compiler import console_pack  # slow to import, and seldom needed

        if card_name(path.stem) in map(card_name, packs):
            raise MeowcadeError(f"Two level lists would both be called {path.stem!r}. Rename one.")
        packs[path.stem] = console_pack(path)
    return packs


def pupil_games(paths: Sequence[Path]) -> list[PupilGame]:
    """Prepares these files, and those in these folders. One error names every game that is refused.

    None is run: they are a whole class's programs, and this is the teacher's PC.
    """
    files = list(dict.fromkeys(file for path in paths for file in (_games_in(path) if path.is_dir() else [path])))
    games, refusals = [], []
    for file in files:
        try:
            games.append(pupil_game(file))
        except MeowcadeError as error:
            refusals.append(str(error) if len(files) == 1 else f"In {file.parent}: {error}")
    if refusals:
        raise MeowcadeError("\n".join(refusals))
    # Of several pupils' `game.py`, each is named after its folder, so that none is left for the teacher to guess.
    counts = Counter(card_name(game.title) for game in games)
    return [
        replace(game, title=owned_title(game.owner, game.title), owner="")
        if counts[card_name(game.title)] > 1
        else game
        for game in games
    ]


def tried_game(path: Path) -> PupilGame:
    """Refuses whatever `meowcade check` does, for which the game is played on this PC."""
    from meowcade.classroom.games.checking import check_game  # slow to import
    from meowcade.classroom.games.prepare import prepare_file

    prepared = prepare_file(path)
    check_game(path, prepared)
    return _as_pupil_game(path, prepared)


def pupil_game(path: Path) -> PupilGame:
    from meowcade.classroom.games.prepare import prepare_file  # slow to import

    return _as_pupil_game(path, prepare_file(path))


def _as_pupil_game(path: Path, prepared: "PreparedGame") -> PupilGame:
    whole = path.resolve()
    origin = origin_of(platform.node(), whole.parent.name, os.path.normcase(whole))
    return PupilGame(StoredGame(prepared.data, prepared.files), card_title(path.stem), origin, whole.parent.name)


def _games_in(folder: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder):
        # A copy from a Mac has a hidden `._game.py` beside each file.
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        found += [Path(parent, name) for name in names if name.lower().endswith(".py") and name[0] != "."]
        if len(found) > MOST_CARDS:
            raise MeowcadeError(f"{folder} holds more than {MOST_CARDS} games, which is more than the menu holds.")
    if not found:
        raise MeowcadeError(f"{folder} holds no game. A game's name ends in .py.")
    return sorted(found)


def _sentence(verb: str, things: Sequence[str], ending: str = "") -> list[str]:
    return [f"{verb} {', '.join(things)}{ending}."] if things else []
