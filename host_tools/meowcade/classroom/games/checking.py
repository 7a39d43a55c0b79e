"""`meowcade check GAME.py`: prepares a game, lets it play by itself, and says how much memory it took."""

import gc
from pathlib import Path

from meowcade.classroom.games.memory import kilobytes
from meowcade.classroom.games.prepare import PreparedGame
from meowcade.errors import MeowcadeError

TRIAL_TICKS = 1875  # half a minute


def check_game(path: Path, prepared: PreparedGame | None = None) -> list[str]:
    """The lines to print. Raises MeowcadeError if the game is refused, or stops with an error."""
    from meowcade.classroom.playing import PlaySession

    errors: list[str] = []
    lines: list[str] = []
    session = PlaySession(str(path), "meowbit", headless=True, fullscreen=False, frames=TRIAL_TICKS, prepared=prepared)
    gc.freeze()  # the firmware collects garbage often, and a walk through the PC's modules would double the wait
    session.run(on_error=errors.append, on_print=lambda text: None, on_warning=lines.append)
    if errors:
        raise MeowcadeError(errors[0])
    simulated = session.game_run.simulated
    assert simulated
    memory, made = simulated.game.memory, simulated.most_bytes
    parts = {"Pictures": memory.pictures, "Code": memory.code, "The kit": memory.kit, "Sprites and variables": made}
    lines += [f"{name:<22}{kilobytes(size):>8}" for name, size in {**parts, "Free": memory.free - made}.items()]
    share = 100 * sum(parts.values()) // memory.total
    return [*lines, "", f"{path} played by itself for 30 seconds with no error, in {share}% of a Meowbit's memory."]
