"""The rig, seen through KittenBot's MicroPython image ($MEOWBIT_UF2)."""

import os
import random
import tempfile
import unittest
from pathlib import Path

from meowbit_rig import Board, BoardError, Drive

PRELUDE = """
import machine, pyb, stm, time, uctypes
from machine import Pin, mem32
"""
PANEL = """
pyb.SCREEN()
spi = machine.SPI(2, baudrate=42000000)
cs, dc = Pin('PB12', Pin.OUT, value=1), Pin('PA8', Pin.OUT)
def send(command, data=b''):
    cs(0); dc(0); spi.write(bytes([command])); dc(1)
    if data: spi.write(data)
    cs(1)
"""
DMA = """
S4, HISR, HIFCR = stm.DMA1 + 0x70, stm.DMA1 + 4, stm.DMA1 + 12
buf = bytearray(b'\\x07\\xe0' * 10000)
send(0x2c)
time.sleep_ms(300)  # the firmware turns an idle DMA controller's clock off
mem32[stm.RCC + stm.RCC_AHB1ENR] |= 1 << 21
mem32[HIFCR] = 0x3d
def begin():
    mem32[S4 + 4], mem32[S4 + 8], mem32[S4 + 12] = len(buf), stm.SPI2 + 12, uctypes.addressof(buf)
    cs(0)
    mem32[S4] = 0x441
    mem32[stm.SPI2 + 4] |= 2
"""


@unittest.skipUnless(os.environ.get("MEOWBIT_UF2"), "needs MEOWBIT_UF2")
class Rig(unittest.TestCase):
    def setUp(self):
        self.board = Board()
        self.board.exec(PRELUDE)

    def value(self, expression):
        return eval(self.board.exec(f"print(repr(({expression})))"))

    def pixel(self, x, y):
        return tuple(self.board.pixels()[3 * (160 * y + x) :][:3])

    def fault_kinds(self):
        return {fault.kind for fault in self.board.faults}

    def test_errors_and_interrupt(self):
        with self.assertRaisesRegex(BoardError, "ZeroDivisionError"):
            self.board.exec("1 / 0")
        self.assertEqual(self.board.exec("print(1); raise SystemExit"), "1\n")
        self.board.start("@micropython.viper\ndef f():\n while True: pass\nf()")
        for _ in range(2):  # the second Ctrl-C goes through PendSV
            self.board.run_for(20)
            self.board.write(b"\x03")
        with self.assertRaisesRegex(BoardError, "KeyboardInterrupt"):
            self.board.finish(100)

    def test_reset_replug_and_watchdog(self):
        self.board.exec("kept = 7")
        self.board.unplug()
        self.board.run_for(100)
        self.board.plug()
        self.board.wait_connected()
        self.assertEqual(self.value("kept"), 7)
        for code, cause in (("machine.reset()", "software"), ("machine.WDT(timeout=100)", "watchdog")):
            self.board.start("import machine, time; time.sleep_ms(9); " + code)
            self.board.run_for(200)
            self.assertEqual(self.board.resets[-1].cause, cause)
            self.assertEqual(self.value("1"), 1)

    def test_hard_fault(self):
        self.board.start("time.sleep_ms(9); mem32[0x30000000]")
        self.board.run_for(50)
        self.assertEqual(self.fault_kinds(), {"cpu"})

    def test_ram_size(self):
        self.assertRaises(ValueError, self.board.peek, 0x20018000)
        self.board = Board(ram_kb=192)
        self.assertEqual(self.board.exec(PRELUDE + "mem32[0x2002fffc] = 7; print(mem32[0x2002fffc])"), "7\n")
        self.assertRaises(ValueError, self.board.peek, 0x20030000)
        self.assertRaises(ValueError, Board, ram_kb=64)

    def test_repeatable(self):
        other = Board()
        other.exec(PRELUDE)
        for board in (self.board, other):
            board.exec(PANEL + "send(0x2c, bytes(999))")
        self.assertEqual((other.counters, other.panel_writes), (self.board.counters, self.board.panel_writes))

    def test_files(self):
        files = {f"lib/a long name {n}.py": random.Random(n).randbytes(700 * n) for n in range(12)}
        for name, data in files.items():
            self.board.put_file(name, data)
        self.assertEqual(
            self.value(f"{{n: open(n, 'rb').read()[-9:] for n in {list(files)!r}}}"),
            {n: d[-9:] for n, d in files.items()},
        )
        self.board.exec("import os\nwith open('lib/Made here.txt', 'w') as f: f.write('ab' * 900)\nos.sync()")
        self.assertEqual(self.board.get_file("/flash/lib/Made here.txt"), b"ab" * 900)
        self.assertEqual(self.board.read_drive_block(256), self.board.flash[:512])

    def test_flash_file_and_power_cut(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "flash"
            board = Board(flash=path)
            board.put_file("main.py", "print('kept')")
            self.assertEqual(Drive(bytearray(path.read_bytes())).get("main.py"), b"print('kept')")
            board.read_until(b"kept")
            board.start("with open('x', 'w') as f: f.write('x')")
            erases, before = board.counters["flash_erases"], bytes(board.flash)
            board.run_until(lambda: board.counters["flash_erases"] > erases)
            board.run_for(40)
            board.power_off()
            self.assertGreater(path.read_bytes().count(255), before.count(255))

    def test_panel_formats(self):
        self.board.exec(
            PANEL + r"send(0x2a, b'\0\x0a\0\x0b'); send(0x2b, b'\0\x14\0\x14'); send(0x2c, b'\xf8\0\0\x1f')"
        )
        self.assertEqual((self.pixel(10, 20), self.pixel(11, 20)), ((255, 0, 0), (0, 0, 255)))
        self.assertEqual(self.board.panel_writes[-1][2:4], ((10, 20, 11, 20), 2))
        self.board.exec(r"send(0x3a, b'\3'); send(0x36, b'\xa0'); send(0x2c, b'\x0f\x0f\xf0')")
        self.assertEqual((self.pixel(149, 107), self.pixel(148, 107)), ((0, 255, 0), (255, 255, 0)))
        self.board.exec("send(0x28)")
        self.assertEqual(set(self.board.pixels()), {255})
        self.assertFalse(self.board.faults)
        self.board.exec("cs(0); Pin('PB1')(0)")
        self.assertEqual(self.fault_kinds(), {"both-cs"})

    def test_dma_runs_beside_the_cpu(self):
        self.board.exec(PANEL + DMA)
        left, flags = eval(self.board.exec("begin(); time.sleep_us(10000); print((mem32[S4 + 4], mem32[HISR]))"))
        self.assertAlmostEqual(left, 20000 - 10500 / 8 * 10, delta=200)
        self.assertEqual(flags, 0x10)
        self.assertEqual(self.value("time.sleep_ms(9), cs(1), mem32[HISR], mem32[S4] & 1")[2:], (0x30, 0))
        write = self.board.panel_writes[-1]
        self.assertAlmostEqual(write.ms - write.start_ms, 9999 * 16 / 10500, places=3)
        self.assertEqual((self.pixel(0, 0), self.board.faults), ((0, 255, 0), []))
        self.board.exec("begin()")
        self.board.exec("mem32[HIFCR] = 0x3d; begin(); cs(1)")
        self.assertEqual(self.fault_kinds(), {"dma-flags", "cut-byte"})

    def test_clocks_agree(self):
        self.board.exec("""
ticks = []
pyb.Timer(3, freq=100, callback=lambda t: out(not out()))
out, counter = Pin('P0', Pin.OUT), pyb.Timer(2, prescaler=41, period=0x3fffffff)
mem32[0xE000EDFC] |= 1 << 24; mem32[0xE0001000] |= 1
def spin():
    a = time.ticks_us(), counter.counter(), mem32[0xE0001004]
    for i in range(20000): pass
    b = time.ticks_us(), counter.counter(), mem32[0xE0001004]
    return b[0] - a[0], b[1] - a[1], (b[2] - a[2]) / 84""")
        us, counted, cycles = self.value("spin()")
        self.assertAlmostEqual(us, counted, delta=20)
        self.assertAlmostEqual(us, cycles, delta=20)
        edges = [event.ms for event in self.board.events_on("P0")]
        self.assertAlmostEqual(edges[-1] - edges[-2], 10, delta=0.02)

    def test_button_interrupt_and_buzzer(self):
        self.board.exec("""
out = Pin('P1', Pin.OUT)
Pin('UP', Pin.IN, Pin.PULL_UP).irq(lambda p: out(not p()), Pin.IRQ_FALLING | Pin.IRQ_RISING, hard=True)
pyb.Timer(4, freq=440).channel(3, pyb.Timer.PWM, pin=Pin('BUZZ'), pulse_width_percent=25)""")
        at = self.board.ms + 5.25
        self.board.press("UP", at, hold_ms=10)
        self.board.run_for(20)
        self.assertEqual([(round(e.ms - at, 1), e.level) for e in self.board.events_on("P1")], [(0, 1), (10, 0)])
        tone = self.board.pwm_events[-1]
        self.assertEqual((tone.pin, round(tone.hz), round(tone.duty, 2)), ("PB8", 440, 0.25))

    def test_sensors(self):
        self.board.set_motion(accel=(0.5, 0, -1))
        self.board.set_analog("LIGHT", 1234)
        for bus, read in (
            ("machine.I2C(1)", "i2c.readfrom_mem(0x68, {0}, {1})"),
            ("pyb.I2C(1, pyb.I2C.MASTER)", "i2c.mem_read({1}, 0x68, {0})"),
        ):
            self.board.exec("machine.I2C(1).writeto_mem(0x68, 0x6b, b'\\0'); i2c = " + bus)
            self.assertEqual(self.value("i2c.scan()"), [0x68])
            for register, data in ((0x75, b"\x68"), (0x3B, b"\x20\0"), (0x3B, b"\x20\0\0\0\xc0\0")):
                self.assertEqual(self.value(read.format(register, len(data))), data)
        self.assertEqual(self.value("pyb.ADC(Pin('LIGHT')).read()"), 1234)

    def test_rtc_registers(self):
        self.board.exec("""
mem32[stm.RCC + stm.RCC_BDCR] = 0x8200
R = stm.RTC
mem32[R + 12] = 0x80; mem32[R + 16] = 31999; mem32[R] = 0x235959; mem32[R + 12] = 0
mem32[R + 20] = 1999; mem32[R + 8] = 0x400
time.sleep_ms(1500)""")
        time, date, flags, subseconds = self.value("mem32[R], mem32[R + 4] & 0x1fff, mem32[R + 12], mem32[R + 40]")
        self.assertEqual((time, date, flags & 0x400), (0, 0x102, 0x400))
        self.assertAlmostEqual(subseconds, 16000, delta=600)
