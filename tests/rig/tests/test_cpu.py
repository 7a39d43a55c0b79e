"""Random instructions from random states, compared with Unicorn (skipped if that is not installed)."""

import ctypes
import math
import os
import random
import struct
import unittest

from meowbit_rig.core import ROM_SIZE, Core

try:
    import unicorn
    from unicorn import arm_const as arm
except ImportError:
    unicorn = None

RAM, DATA_SIZE, CODE = 0x20000000, 96 << 10, 0x20002800
PC, FLAGS, FLOATS, FPSCR = 18, 19, 32, 64  # word offsets into the core's register file
EDGES = [0, 1, 31, 32, 33, 0x7FFF, 0x8000, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x80008000, 0x7F800000]


def instruction(rng):
    if rng.random() < 0.25:
        h = rng.randrange(0xE800)
        writes_sp = h & 0xFC87 == 0x4485
        return instruction(rng) if h >> 8 in (0xB6, 0xBE, 0xBF, 0xDF) or writes_sp else struct.pack("<HH", h, 0xBF00)
    h = rng.choice([0xE800, 0xEA00, 0xEC00, 0xEE00, 0xF000, 0xF200, 0xF400, 0xF600, 0xF800, 0xFA00]) | rng.getrandbits(
        9
    )
    g = rng.getrandbits(16)
    if h >> 10 == 0x3B:
        g = g & 0xF0FF | 0xA00
    elif h >> 8 == 0xFA:
        g |= 0xF000
    elif h >> 9 == 0x7C and rng.random() < 0.3:
        g &= 0xF03F
    system = (h & 0xFB80 == 0xF380 and g & 0xD000 == 0x8000) or (h & 0xFFE0 == 0xEEE0 and g & 16)
    exclusive = h & 0xFF60 == 0xE840 and g & 0xE0 | ~h & 0x80
    same_base = h & 15 in (g >> 12, g >> 8 & 15) or g >> 12 == g >> 8 & 15 != 15
    unpredictable = 13 in (h & 15, g & 15, g >> 8 & 15, g >> 12) or (
        15 in (g & 15, g >> 8 & 15) and h >> 9 not in (0x75, 0x78)
    )
    unpredictable |= (h & 15 == 15 and h >> 9 in (0x74, 0x76, 0x7D)) or (
        h & 0xFE40 == 0xE800 and g & (0x2000 | 1 << (h & 15))
    )
    unpredictable |= (g >> 12 == 15 and (h >> 9 in (0x74, 0x76, 0x77) or h >> 7 == 0x1F7)) or (
        h >> 9 == 0x75 and g & 15 == 15
    )
    unpredictable |= g >> 8 & 15 == 15 and not (h & 16 and h >> 5 & 15 in (0, 4, 8, 13))
    unpredictable |= h >> 9 in (0x75, 0x78, 0x7A) and h & 15 == 15 and h >> 5 & 15 not in (2, 3)
    unpredictable |= h >> 9 in (0x79, 0x7B) and (h & 0x10F == 0x10F or h & 0x500 == 0x500)
    unpredictable |= h >> 11 == 0x1E and g & 0xD000 == 0xC000  # BLX to ARM state, which Unicorn takes
    unpredictable |= h >> 9 == 0x7C and (
        (not h & 16 and (h & 0x100 or h & 15 == 15)) or (g >> 12 == 15 and h & 0x70 != 0x50)
    )
    return instruction(rng) if system or exclusive or same_base or unpredictable else struct.pack("<HH", h, g)


def value(rng, pointers):
    if pointers:
        return RAM + 0x1000 + 4 * rng.randrange(0x400) if rng.random() < 0.8 else rng.randrange(64)
    return rng.choice([rng.choice(EDGES), rng.getrandbits(32), rng.getrandbits(8)])


def same_float(a, b):
    return a == b or all(math.isnan(f) for f in struct.unpack("<2f", struct.pack("<2I", a, b)))


@unittest.skipUnless(unicorn, "needs unicorn")
class Cpu(unittest.TestCase):
    def test_against_unicorn(self):
        rng, core, compared, wrong = random.Random(1), Core(), 0, []
        core.vectors.value = 0x08000000
        core.power(1)
        state, ram = core.registers(), ctypes.addressof(core.memory) + ROM_SIZE
        clean, data = state[:66], rng.randbytes(DATA_SIZE)
        names = [getattr(arm, f"UC_ARM_REG_R{n}") for n in range(15)] + [arm.UC_ARM_REG_S0 + n for n in range(32)]
        other = None
        for _ in range(int(os.environ.get("CPU_TEST_ROUNDS", 20000))):
            if other is None:
                other = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS)
                other.ctl_set_cpu_model(arm.UC_CPU_ARM_CORTEX_M4)
                other.mem_map(RAM, DATA_SIZE)
            code, pointers, flags = (
                instruction(rng),
                rng.random() < 0.5,
                rng.getrandbits(4) << 28 | rng.getrandbits(4) << 16,
            )
            values = [value(rng, pointers or n == 13) & (~3 if n == 13 else ~0) for n in range(15)]
            values += [
                rng.choice([value(rng, False), *struct.unpack("<I", struct.pack("<f", rng.uniform(-99, 99)))])
                for _ in range(32)
            ]

            for n, v in enumerate(clean):
                state[n] = v
            for n, v in enumerate(values):
                state[n if n < 15 else FLOATS + n - 15] = v
            for n, v in enumerate(
                [flags >> 31, flags >> 30 & 1, flags >> 29 & 1, flags >> 28 & 1, 0, flags >> 16 & 15]
            ):
                state[FLAGS + n] = v
            state[PC] = CODE
            ctypes.memmove(ram, data, DATA_SIZE), ctypes.memmove(ram + CODE - RAM, code, 4)
            core.log_length.value = 0
            core.run(core.now() + 1)
            faulted = state[FLAGS + 7] or state[FPSCR + 1]
            ours, our_data = state[:65], ctypes.string_at(ram, DATA_SIZE)
            if faulted:
                cfsr = ctypes.c_uint32()
                core.peek(0xE000ED28, ctypes.byref(cfsr))
                core.power(1)
                if cfsr.value != 1 << 16 or code[1] >> 2 == 0x3B:  # only an undefined integer instruction is checked
                    continue

            other.mem_write(RAM, data), other.mem_write(CODE, code), other.ctl_remove_cache(CODE, CODE + 8)
            other.reg_write_batch(list(zip(names, values, strict=False)))
            other.reg_write(arm.UC_ARM_REG_XPSR_NZCVQG, flags), other.reg_write(arm.UC_ARM_REG_FPSCR, 0)
            try:
                other.emu_start(CODE | 1, 0, count=1)
            except unicorn.UcError as error:
                if error.errno not in (unicorn.UC_ERR_FETCH_UNMAPPED, unicorn.UC_ERR_FETCH_PROT):
                    other = other if error.errno == unicorn.UC_ERR_INSN_INVALID else None
                    continue
            theirs = other.reg_read_batch(names)
            n, z, c, v, q, ge = ours[FLAGS : FLAGS + 6]
            compared += 1
            if faulted or not (
                list(theirs[:15]) == ours[:15]
                and all(map(same_float, theirs[15:], ours[FLOATS:FPSCR]))
                and other.reg_read(arm.UC_ARM_REG_PC) == ours[PC]
                and other.reg_read(arm.UC_ARM_REG_XPSR) & 0xF80F0000
                == n << 31 | z << 30 | c << 29 | v << 28 | q << 27 | ge << 16
                and other.reg_read(arm.UC_ARM_REG_FPSCR) >> 28 == ours[FPSCR] >> 28
                and other.mem_read(RAM, DATA_SIZE) == our_data
            ):
                wrong.append("{:04x} {:04x}".format(*struct.unpack("<HH", code)) + " undefined" * bool(faulted))
        print(f"{compared} instructions compared")
        self.assertFalse(sorted(wrong)[:80], f"{len(wrong)} differ")
