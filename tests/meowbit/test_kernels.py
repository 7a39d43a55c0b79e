"""Random kernels must give the same answers in KittenBot's viper as in CPython."""

import ast
import copy
import random

import pytest

from meowcade.errors import MeowcadeError
from meowcade.firmware.compiler import _compiler_command, _cross_compile
from meowcade.firmware.targets import TARGETS
from meowcade.toolchain.kernels import check_kernel, prepare_kernel
from support.rig import needs_rig, rig_with

NUMBERS = ("n", "i", "j")
WORDS = [n * 37 % 61 for n in range(80)]
TYPECODES = {"ptr8": "B", "ptr16": "H", "ptr32": "i"}
RUN = f"""from array import array
def run(kernel, typecode):
    p, q, r = array('i', {WORDS}), array('i', {WORDS[1:]}), array(typecode, {WORDS[2:]})
    return kernel(p, q, 4, r), sum(p), sum(q), sum(r)
"""
BATCH = 24  # kernels in a module, which must fit the heap
KNOWN_TRAPS = [
    f"def kernel(p: ptr32, q: ptr32, n: int, r: ptr8) -> int:\n i = 1\n j = 1\n at = 2\n return {value}\n"
    for value in ("p[3] - q[1]", "7 + 7 + p[40]")
]


def load(rng, depth):
    small = f"({expression(rng, depth - 1)} & 31)"
    index = rng.choice(["0", "3", "40", "at", "at + 2", "at - 1", "at + 35", small, f"{small} + 3", f"33 - {small}"])
    return f"{rng.choice('pqr')}[{index}]"


def expression(rng, depth):
    if depth <= 0:
        return rng.choice([*NUMBERS, "7", "at"])
    if rng.random() < 0.4:
        return load(rng, depth)
    left, right = (expression(rng, depth - rng.randint(1, 2)) for _ in range(2))
    forms = ["{} // 3 + {}", "5 - {} - {}", "{} * ({} & 3)", "({} << 2) + {} - 9", "{} - ({} >> 1)"]
    return "(" + rng.choice([f"{{}} {operator} {{}}" for operator in "++--^|&"] + forms).format(left, right) + ")"


def condition(rng):
    def one():
        left, right = expression(rng, rng.randrange(3)), rng.choice(["0", expression(rng, rng.randrange(3))])
        return f"{rng.choice(['', 'not '])}{left} {rng.choice(['<', '<=', '>', '>=', '==', '!=', '-'])} {right}"

    return rng.choice([one(), f"{one()} {rng.choice(['and', 'or'])} {one()}"])


def random_kernel(rng):
    lines = ["k = p[5] + q[6]", "q[9] = k + p[k & 7]", "i = 5", "j = 9", "at = 2"]
    for _ in range(6):
        target = rng.choice([*NUMBERS, load(rng, 2)])
        value = expression(rng, 3)
        lines.append(
            rng.choice(
                [
                    f"{target} = {value} & 255",
                    f"{target} ^= {load(rng, 2)}",
                    f"{target} = {load(rng, 1)} if {condition(rng)} else {value} & 255",
                    f"if {condition(rng)}: {target} = {value} & 255",
                    f"k = 0\n    while k != {load(rng, 1)} & 3 and k < 4: k += 1; j = (j + {value}) & 255",
                    f"at = ({value} & 15) + 1",
                    "at += 1",
                    f"k = {value} & 255; {rng.choice(NUMBERS)} = k + {load(rng, 1)}",
                ]
            )
        )
    body = "".join(f"    {line}\n" for line in lines)
    kind = rng.choice(list(TYPECODES))
    return f"def kernel(p: ptr32, q: ptr32, n: int, r: {kind}) -> int:\n{body}    return n + i + j + at\n"


def typecode(source):
    return TYPECODES[ast.parse(source).body[0].args.args[3].annotation.id]


def answer(source):
    exec(RUN + source, names := dict.fromkeys(TYPECODES))
    return names["run"](names["kernel"], typecode(source))


def answers_on(rig, module, sources):
    calls = ", ".join(f"run({module}.k{number}, {typecode(source)!r})" for number, source in enumerate(sources))
    return eval(rig.exec(f"{RUN}import {module}\nprint([{calls}])"))


def compiled(sources, rng=None):
    """Mended, with a random choice of hints, if there is an `rng`."""
    text = ""
    for number, source in enumerate(sources):
        kernel = ast.parse(source).body[0]
        if rng:
            cursors = rng.choice([{}, {"at": "p"}])
            groups = [[name] for name in rng.sample(["p", "q", "r", "at", *NUMBERS], rng.choice([0, 2, 3, 3]))]
            try:  # `k` joins a register wherever the build allows it
                shared = copy.deepcopy(kernel)
                prepare_kernel(shared, [group + ["k"] * (group is groups[0]) for group in groups], cursors, "module")
                kernel = shared
            except MeowcadeError:
                prepare_kernel(kernel, groups, cursors, "module")
        text += "@micropython.viper\n" + ast.unparse(kernel).replace("def kernel", f"def k{number}") + "\n"
    return _cross_compile("kernels", text, _compiler_command(TARGETS["meowbit"].compiler_flags))


@needs_rig
@pytest.mark.parametrize("seeds", [[0, 1, 2], pytest.param(range(3, 120), marks=pytest.mark.soak)])
def test_mended_kernels_agree_with_cpython(seeds):
    rngs = [random.Random(seed) for seed in seeds]
    batches = [[random_kernel(rng) for _ in range(BATCH)] for rng in rngs]
    batches[0][:2] = KNOWN_TRAPS
    files = {f"mended{n}.mpy": compiled(batch, rng) for n, (batch, rng) in enumerate(zip(batches, rngs, strict=True))}
    rig = rig_with(files)
    for number, batch in enumerate(batches):
        rig.soft_reset()
        for source, got in zip(batch, answers_on(rig, f"mended{number}", batch), strict=True):
            assert got == answer(source), source


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("p[0] = len(p)", "reads 'len'"),
        ("p[0] = 5 + (1 if p[1] else 2)", "wrong branch"),
        ("p[0] = p[2] + (1 if p[1] else 2)", "wrong branch"),
    ],
)
def test_what_would_go_wrong_on_the_board_is_refused(line, complaint):
    with pytest.raises(MeowcadeError, match=complaint):
        check_kernel(ast.parse(f"def kernel(p):\n {line}").body[0], "module")


def prepared(*lines):
    kernel = ast.parse("def kernel(p: ptr32, n: int, m: int, things):\n " + "\n ".join(lines)).body[0]
    prepare_kernel(kernel, [], {}, "module")
    return ast.unparse(kernel.body[-1])


def test_operands_are_ordered_so_that_none_is_parked():
    assert prepared("x = 1", "x = x + (n << 3)") == "x = (n << 3) + x"


@pytest.mark.parametrize(
    "first", ["x = things", "x = things[0]", "y, x = things", "for x in things: pass", "y = things.size; x = y"]
)
def test_the_operands_of_objects_keep_their_order(first):
    assert prepared(first, "x = x + x * x") == "x = x + x * x"


def test_reads_through_pointers_keep_their_order():
    line = prepared("x = p[m] + (p[n] << 3)")
    assert line.index("p[m]") < line.index("p[n]")


@needs_rig
@pytest.mark.parametrize("operator", ["<", "<=", "!="])
def test_a_kernel_keeps_no_garbage_alive(operator):
    """It compares twice, so that one of the two lies on a word's boundary."""
    body = f"    first = a {operator} b\n    c = b\n    return int(first) + int(b {operator} c)\n"
    source = f"@micropython.viper\ndef kernel(a: int, b: int) -> int:\n{body}"
    compiled = _cross_compile("kernels", source, _compiler_command(TARGETS["meowbit"].compiler_flags))
    fill = """
import gc, kernels
def fill():
    ballast = bytearray(8000)
    holders = None
    while id(holders) < 0x20012000:
        holders = holders, ballast
gc.collect()
before = gc.mem_free()
fill()
"""
    rig = rig_with({"kernels.mpy": compiled})
    rig.exec(fill)
    assert int(rig.exec("gc.collect()\nprint(before - gc.mem_free())")) < 2000
