"""Times serial pulses in and markers out, through a pseudo-terminal, during a real-time run on the simulator."""

import csv
import json
import os
import select
import statistics
import subprocess
import sys
import tempfile
import time
import tty
from pathlib import Path

PULSES = 200
TR_S = 0.203  # no multiple of a frame
PULSE = b"5"
CODES = {"step_begin": 1, "game_level_begin": 3, "game_crystal_collected": 10, "prompt_onset": 200}


def script(port: str) -> dict[str, object]:
    line = {"port": port, "baudrate": 115200}
    prompt = {"showtimes_trigger_counts": list(range(1, PULSES)), "timeout_millis": 100}
    template = {"target_count": 5, "asteroid_count": 5, "seed": 1}
    game = {"action": "game-adaptive", "level_templates": [template], "reaction_prompts": [prompt]}
    return {
        "trigger_settings": {"mode": "serial", "serial_options": line | {"trigger_byte_value": PULSE[0]}},
        "output_trigger_settings": {"mode": "serial", "serial_options": line, "serial_trigger_strings_by_event": CODES},
        "steps": [game | {"trigger_count": PULSES}],
    }


def play_scanner(box: int, run: subprocess.Popen[bytes]) -> tuple[list[int], list[tuple[int, int]]]:
    """Pulses from the first marker on. Returns when each pulse left, and each marker with when it came."""
    sent_us: list[int] = []
    markers: list[tuple[int, int]] = []
    due_s = 0.0
    while run.poll() is None:
        if select.select([box], [], [], max(0, due_s - time.monotonic()) if markers else 1)[0]:
            markers += [(code, time.time_ns() // 1000) for code in os.read(box, 99)]
        if markers and time.monotonic() >= due_s:
            due_s = time.monotonic() + TR_S
            if len(sent_us) < PULSES:
                sent_us.append(time.time_ns() // 1000)
                os.write(box, PULSE)
    return sent_us, markers


def show(label: str, delays_us: list[int]) -> None:
    median_ms, worst_ms = statistics.median(delays_us) / 1000, max(delays_us) / 1000
    print(f"{label}: median {median_ms:.2f} ms, worst {worst_ms:.2f} ms, of {len(delays_us)}")


def main() -> None:
    box, port = os.openpty()
    tty.setraw(port)
    with tempfile.TemporaryDirectory() as home:
        Path(home, "script.json").write_text(json.dumps(script(os.ttyname(port))))
        options = ["--port", "sim", "--headless", "--script-json", "script.json", "--out", "run"]
        with subprocess.Popen([sys.executable, "-m", "meowcade", "run", *options], cwd=home) as run:
            sent_us, markers = play_scanner(box, run)
        rows = list(csv.DictReader(Path(home, "run", "timing.csv").read_text(encoding="utf-8").splitlines()))
    stamps_us = [int(row["pc_us"]) for row in rows if row["event"] == "pulse"]
    show("Pulse to its stamp", [stamp - sent for stamp, sent in zip(stamps_us, sent_us, strict=True)])
    events = [row for row in rows if row["event"] in CODES]
    if [CODES[row["event"]] for row in events] != [code for code, _ in markers]:
        sys.exit(f"{len(events)} events gave {len(markers)} markers: the machine is too busy to measure on.")
    show("Event to its marker", [at - int(row["pc_us"]) for row, (_, at) in zip(events, markers, strict=True)])


if __name__ == "__main__":
    main()
