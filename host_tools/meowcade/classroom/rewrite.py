"""Changes a board's files in steps, after each of which the board still holds all of its owner's work.

A power cut within a step can take the FAT or any neighbouring file with it. The board therefore keeps a record of each
such write, which names the backup from which it can be repaired.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress

from meowcade.classroom.backups import Snapshot
from meowcade.classroom.contents import BoardContents, meter
from meowcade.classroom.cuts import CutRecord
from meowcade.classroom.disk import Growth, Step
from meowcade.classroom.onboard.files import FOLDER, REMOVE, REMOVE_FOLDER, UNREADABLE
from meowcade.classroom.ownership import DISPLACED_NOTE, LEFTOVERS, PARTIAL, in_our_folder, parents
from meowcade.classroom.volume import shown_path
from meowcade.errors import MeowcadeError
from meowcade.firmware.bundle import BUILD_ID_FILE, folder_order

# These go first and come back last, in this order, so that a half-changed board starts nothing.
KEYSTONES = ("boot.py", BUILD_ID_FILE, "code.py", "main.py")
SPARE_BYTES = 16 * 1024  # for the record of a cut, the folders' own entries, and the owner


class Rewrite:
    """Nothing is written until `begin`. Call `finish` when all is done."""

    def __init__(self, contents: BoardContents, record: CutRecord) -> None:
        self.contents, self.record = contents, record
        self.disk, self.backups = contents.disk, contents.backups
        self.listing = {path: size for path, size in contents.listing.items() if path not in LEFTOVERS}
        self.files = dict(contents.found.files)
        self.begun = False
        self.written = 0
        self._about = contents.about()
        self._advance: Callable[[int], None] = lambda _: None

    def needs_format(self, wanted: Collection[str]) -> bool:
        unreadable = (path for path, size in self.listing.items() if size == UNREADABLE)
        blocked = any(not path or in_our_folder(path) or path in wanted for path in unreadable)
        return self.disk.batched and (self.contents.needs_format or blocked)

    def begin(self, formatting: bool = False) -> None:
        if self.begun:
            return
        if formatting:
            self.contents.progress("Repairing the drive", 0)
        if self.record.in_file:
            self._remember()
        self.begun = True
        if not self.record.begin(self._about, formatting):
            self._remember()
        if formatting:
            self.listing, self.files = self.disk.listing(), {}

    def expect(self, wanted: Mapping[str, bytes]) -> None:
        """Sets the progress bar for writing these files."""
        total = sum(len(wanted[path]) for path in self.stale(wanted))
        self._advance = meter(self.contents.progress, "Writing", total)

    def stale(self, wanted: Mapping[str, bytes]) -> list[str]:
        return [path for path, data in wanted.items() if self.files.get(path) != data]

    def keep(self, wanted: Snapshot) -> None:
        """Writes files that must not be lost. Those that have a free place go first, in case they are copies."""
        taken = {path.casefold() for path in self.listing}
        stale = self.stale(wanted.files)
        replaced = [path for path in stale if not taken.isdisjoint(self._obstacles(path))]
        free = {path: wanted.files[path] for path in stale if path not in replaced}
        blocked = {path for path in wanted.folders if any(map(self._is_file, {path, *parents([path])}))}
        self.add(free, wanted.folders - blocked)
        doomed = {name for path in [*replaced, *blocked] for name in self._obstacles(path)}
        self.remove(path for path in self.listing if path.casefold() in doomed and self._is_surplus(path, wanted))
        self.add({path: wanted.files[path] for path in replaced}, wanted.folders)

    def remove(self, paths: Iterable[str], folders: Iterable[str] = ()) -> None:
        """Removals are made to last by themselves, or new data could land in room that a listed file still claims."""
        unreadable = parents(path for path, size in self.listing.items() if size == UNREADABLE)
        doomed = sorted((path for path in paths if self.listing[path] >= 0), key=_removal_order)
        steps: list[Step] = [(path, REMOVE) for path in doomed]
        steps += [(path, REMOVE_FOLDER) for path in sorted(set(folders) - unreadable, reverse=True)]
        self._change(steps)
        for path, _ in steps:
            del self.listing[path]
            self.files.pop(path, None)

    def add(self, files: Mapping[str, bytes], folders: Iterable[str] = (), growths: Mapping[str, Growth] = {}) -> None:
        present = {path.casefold() for path, size in self.listing.items() if size == FOLDER}
        new_folders = sorted(path for path in folders if path not in self.listing)
        if self.disk.batched or self.record.in_file:  # FAT
            new_folders = [path for path in new_folders if path.casefold() not in present]
        paths = sorted(files, key=_order)
        steps: list[Step] = [(path, FOLDER) for path in new_folders]
        steps += [(path, files[path]) for path in paths if path not in KEYSTONES]
        steps += [*growths.items(), *((path, files[path]) for path in paths if path in KEYSTONES)]
        self._change(steps)
        self.listing |= dict.fromkeys(new_folders, FOLDER) | {path: len(data) for path, data in files.items()}
        self.listing |= {path: self.listing.get(path, 0) + growth.size for path, growth in growths.items()}
        self.files |= files
        self.written += len(files)
        for path in self.disk.differing(files):
            if BUILD_ID_FILE in files:
                with suppress(MeowcadeError):
                    self.remove([BUILD_ID_FILE])
            raise MeowcadeError(
                f"The board did not keep {shown_path(path)!r} as it was sent. Run the same command again."
            )

    def room_after(self, additions: Iterable[int], removals: Iterable[str] = ()) -> int:
        """The bytes that would be left, which may be fewer than none."""
        unit_bytes, free = self.disk.space()
        free += sum(-(-max(self.listing[path], 0) // unit_bytes) for path in removals)
        return (free - sum(-(-size // unit_bytes) for size in additions)) * unit_bytes

    def require_room(self, room_bytes: int) -> None:
        if room_bytes < 0:
            largest = max(
                (path for path in self.listing if not in_our_folder(path)), key=self.listing.__getitem__, default=""
            )
            games = ", or games with `flash --remove`," if self.contents.library.added_cards else ""
            raise MeowcadeError(
                f"The board needs {-(room_bytes // 1024)} KB more room. Remove some of its files (the largest is "
                f"{shown_path(largest)!r}){games} and try again. They are all saved in "
                f"{self.backups.folder / self.contents.backup}."
            )

    def finish(self) -> None:
        if PARTIAL in self.contents.listing and PARTIAL in self.disk.listing():
            self._change([(PARTIAL, REMOVE)])
        if self.begun or self.record.cut:
            self.record.end()
        self.backups.remember(unfinished_since="")

    def _change(self, steps: Sequence[Step]) -> None:
        if steps:
            self.begin()
            self.disk.change(steps, self._advance, self.record.homes)

    def _remember(self) -> None:
        self.backups.remember(unfinished_since=self.contents.backup)

    def _obstacles(self, path: str) -> set[str]:
        """The path, and any folder above it whose place a file has taken."""
        return {path.casefold(), *(folder.casefold() for folder in parents([path]) if self._is_file(folder))}

    def _is_file(self, path: str) -> bool:
        return self.listing.get(path, FOLDER) >= 0

    def _is_surplus(self, path: str, wanted: Snapshot) -> bool:
        return self.listing[path] >= 0 and (path not in wanted.files or wanted.files[path] != self.files.get(path))


def _order(path: str) -> tuple[int, bool, bool, str]:
    return KEYSTONES.index(path) if path in KEYSTONES else -1 - (path != DISPLACED_NOTE), *folder_order(path)


def _removal_order(path: str) -> tuple[int, str]:
    """The note goes last, since it is what marks the rest of our folder as ours."""
    return len(KEYSTONES) if path == DISPLACED_NOTE else -_order(path)[0], path
