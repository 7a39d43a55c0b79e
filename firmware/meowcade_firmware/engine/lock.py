"""Drawing with the heap locked, which takes a Meowbit about half the time: `viper` says why."""

from collections.abc import Callable

try:
    from micropython import heap_lock, heap_unlock
except ImportError:
    heap_lock = heap_unlock = int  # which does nothing


def call_locked(draw: Callable[[], None]) -> bool:
    """False if it failed, as it does if it allocates. Called again as usual, it then works or raises the real error."""
    heap_lock()
    try:
        draw()
        return True
    except Exception:
        return False
    finally:
        heap_unlock()
