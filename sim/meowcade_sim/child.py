"""The program behind SimProcess. Its standard output carries the port's address, then one line for each event."""

import os
import pickle
import shutil
import signal
import sys
from pathlib import Path

from meowcade_firmware import launcher
from meowcade_sim.board import create
from meowcade_sim.options import SimOptions
from meowcade_sim.port import SocketPort


def serve(options: SimOptions, folder: Path, events: int) -> None:
    def report(kind: str, name: str, at_ns: int) -> None:
        if kind == "key" and name not in options.pass_keys:
            return
        try:
            os.write(events, f"{kind},{name},{at_ns}\n".encode())
        except OSError:  # the PC's side is gone, so nobody else can close the window
            if kind == "quit":
                sys.exit()

    port = SocketPort()
    board = create(
        paced=not options.fast,
        window=options.window,
        folder=folder,
        port=port,
        on_event=report,
        pass_keys=options.pass_keys,
        samples=options.samples,
    )
    if board.window:
        board.window.capture_mouse()
    os.write(events, f"{port.url}\n".encode())
    launcher.study(board)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the bridge, which then ends the study in good order
    events = os.dup(1)
    os.dup2(2, 1)  # so that nothing printed is taken for an event
    folder = Path(sys.argv[1])
    try:
        serve(pickle.load(sys.stdin.buffer), folder, events)
    except OSError as error:
        sys.exit(str(error))
    finally:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
