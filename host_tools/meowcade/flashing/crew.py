"""Works on many boards at once, a thread for each."""

import queue
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from meowcade.flashing.rewrite import Progress

Job = Callable[[str, Progress], str]  # takes a port, and returns its result line


@dataclass(frozen=True)
class Outcome:
    place: str  # a port, or a bootloader's drive
    message: str
    error: Exception | None = None


class Teacher(Protocol):
    """The person at the PC. Only `progress` is called from other threads."""

    def progress(self, place: str, stage: str, fraction: float) -> None: ...

    def finished(self, outcome: Outcome) -> None: ...

    def tell(self, text: str) -> None: ...

    def agrees(self, question: str) -> bool: ...


class Crew:
    def __init__(self, job: Job, teacher: Teacher) -> None:
        self.job, self.teacher = job, teacher
        self.busy: set[str] = set()
        self._outcomes: queue.SimpleQueue[Outcome] = queue.SimpleQueue()

    def start(self, port: str) -> None:
        self.busy.add(port)
        # A daemon, so that Ctrl-C ends the command. To the board that is no worse than a pulled cable.
        threading.Thread(target=self._work, args=(port,), daemon=True).start()

    def next_outcome(self, timeout_s: float) -> Outcome | None:
        try:
            outcome = self._outcomes.get(timeout=timeout_s)
        except queue.Empty:
            return None
        self.busy.remove(outcome.place)
        return outcome

    def run(self, ports: Iterable[str]) -> Iterable[Outcome]:
        """Yields each outcome as it comes."""
        for port in ports:
            self.start(port)
        while self.busy:
            if outcome := self.next_outcome(0.2):
                yield outcome

    def _work(self, port: str) -> None:
        try:
            self._outcomes.put(Outcome(port, self.job(port, partial(self.teacher.progress, port))))
        except Exception as error:  # whatever one board does, the others go on
            self._outcomes.put(Outcome(port, str(error) or repr(error), error))
