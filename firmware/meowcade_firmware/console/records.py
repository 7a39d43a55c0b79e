"""High scores and the sound switch, as they are saved.

A save is lines of ASCII words. The first is the format version, 1 if the sound is on, and the initials last entered.
Each other line is a card's name, then its entries from the best down: three initials and a score, such as CAT1250.
"""

from meowcade_firmware.engine.board import SAVE_BYTES, Store

RECORDS_VERSION = 1
TABLE_ENTRIES = 10
INITIALS = 3
MOST_SCORE = 999999
NO_PLACE = -1


class Records:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.sound_on = True
        self.initials = "AAA"
        self.tables: list[list[str]] = []  # the one last changed first
        lines = [line.split(" ") for line in str(store.load_save(), "utf-8").split("\n")]
        if lines[0][0] == str(RECORDS_VERSION):
            self.sound_on = lines[0][1] == "1"
            self.initials = lines[0][2]
            self.tables = lines[1:]

    def entries(self, name: str) -> list[str]:
        for table in self.tables:
            if table[0] == name:
                return table[1:]
        return []

    def score(self, name: str, place: int) -> int:
        """The score in that place, from 0; 0 if the place is empty."""
        entries = self.entries(name)
        return int(entries[place][INITIALS:]) if place < len(entries) else 0

    def enter(self, name: str, initials: str, score: int) -> int:
        """Returns the entry's place. A tie ranks below the older entry."""
        entries = self.entries(name)
        score = min(score, MOST_SCORE)
        place = sum(int(entry[INITIALS:]) >= score for entry in entries)
        entries.insert(place, initials + str(score))
        self.tables = [[name] + entries[:TABLE_ENTRIES]] + [table for table in self.tables if table[0] != name]
        self.initials = initials
        return place

    def keep_sound(self, on: bool) -> None:
        if on != self.sound_on:
            self.sound_on = on
            self.save([])

    def save(self, names: list[str]) -> bool:
        """False if the store failed. Tables of games not among the names, of a menu, are kept while there is room."""
        lines = [[str(RECORDS_VERSION), "1" if self.sound_on else "0", self.initials]] + self.tables
        spare = [table for table in self.tables if table[0] not in names]
        while sum(len(word) + 1 for line in lines for word in line) > SAVE_BYTES:
            lines.remove(spare.pop())
        try:
            self.store.store_save("\n".join(" ".join(line) for line in lines).encode())
        except OSError:
            return False
        return True
