"""Compares the rig's cycle counts with figures published for the pyboard (see README.md).

Usage: calibrate.py [FOLDER]    FOLDER: tests/perf_bench of a MicroPython 1.11 source tree
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from meowbit_rig import Board

PYBOARD_MHZ = 168
PERF_BENCH_US = {
    "bm_chaos": 172992, "bm_fannkuch": 82412, "bm_hexiom": 291988, "bm_pidigits": 104099, "misc_aes": 95260,
    "misc_mandel": 138049, "misc_pystone": 162376, "viper_call0": 52009, "viper_call1a": 54510,
    "viper_call1b": 68981, "viper_call1c": 68264, "viper_call2a": 55939, "viper_call2b": 79517,
}  # fmt: skip

SETUP = "import time, machine, pyb, stm\nled = machine.Pin('LED_RED', machine.Pin.OUT)\nN = 16000\n"
TIMED = "t = time.ticks_us()\n{}\nprint(time.ticks_diff(time.ticks_us(), t) / N)"
CALL = "\n" + TIMED.format("f(N)")
PRELOAD = "def f(n):\n on = led.on\n off = led.off\n"
UNROLLED = PRELOAD + " r = range(n // 8)\n for i in r:\n" + "  on(); off()\n" * 8
VIPER = "@micropython.viper\ndef f(n: int):\n n >>= 3\n p = ptr16(stm.GPIOB + stm.GPIO_BSRR)\n for i in range(n):\n"
ASSEMBLER = (
    "@micropython.asm_thumb\ndef f(r0):\n lsr(r0, r0, 3)\n"
    " movwt(r1, stm.GPIOB + stm.GPIO_BSRR)\n mov(r2, 16)\n label(top)\n"
)
COUNTING = (
    "def f():\n now = pyb.millis\n end = now() + 1000\n n = 0\n while now() < end:\n  n += 1\n print(1e6 / n)\nf()"
)
LOOPS = {  # name: (thousands of rounds a second on the pyboard, code that prints microseconds a round)
    "counting loop": (289.0723, COUNTING),
    "blink, globals": (59.16, TIMED.format("for i in range(N):\n led.on(); led.off()")),
    "blink, function": (68.92, "def f(n):\n for i in range(n):\n  led.on(); led.off()" + CALL),
    "blink, bound methods": (123.68, PRELOAD + " for i in range(n):\n  on(); off()" + CALL),
    "blink, range object": (178.35, PRELOAD + " r = range(n)\n for i in r:\n  on(); off()" + CALL),
    "blink, unrolled": (219.16, UNROLLED + CALL),
    "blink, native": (284.00, "@micropython.native\n" + UNROLLED + CALL),
    "blink, viper": (12879.13, VIPER + "  p[0] = 16; p[1] = 16\n" * 8 + CALL),
    "blink, assembler": (
        27322.40,
        ASSEMBLER + " strh(r2, [r1, 0])\n strh(r2, [r1, 2])\n" * 8 + " sub(r0, 1)\n bne(top)" + CALL,
    ),
}


def compare(board, name, pyboard_us, code):
    board.soft_reset()
    board.core.unlogged_pins[1] = 0xFFFF
    rig = float(board.exec(code).split()[0]) * board.counters["cpu_hz"] / 1e6
    real = pyboard_us * PYBOARD_MHZ
    print(f"{name:22}{real:14,.1f}{rig:14,.1f}{rig / real - 1:+8.1%}")


def main():
    board = Board()
    print(f"{'cycles':22}{'pyboard':>14}{'rig':>14}")
    for name, (rate, code) in LOOPS.items():
        compare(board, name, 1000 / rate, SETUP + code)
    for folder in map(Path, sys.argv[1:2]):
        for name, us in PERF_BENCH_US.items():
            compare(
                board,
                name,
                us,
                (folder / f"{name}.py").read_text() + (folder / "benchrun.py").read_text() + "\nbm_run(100, 100)",
            )


if __name__ == "__main__":
    main()
