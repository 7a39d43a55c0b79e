"""A program gives the same answer as it is written and once it is built, or the build refuses it."""

import builtins
import textwrap
from importlib import import_module
from types import ModuleType

import pytest

from meowcade.errors import MeowcadeError
from meowcade.firmware.compiler import _compiler_command, _cross_compile, lower_modules
from meowcade.firmware.targets import TARGETS
from meowcade.toolchain.linker import link
from meowcade.toolchain.short_names import FOR_ARGUMENTS, FOR_ATTRIBUTES, FOR_GLOBALS, WORDS
from support.linked import for_cpython
from support.rig import needs_rig, rig_with

OTHER = """
LIMIT = 7
count = 0

class Base:
    def __init__(self):
        self.first, self.second = 1, 2

    def scaled(self, factor=1, offset=0):
        return self.second * factor + offset

def bump():
    global count
    count += 1
"""
# Each sets `answer`.
PROGRAMS = {
    "special methods": """
        class Bag:
            def __len__(self): return 3
            def __getitem__(self, index): return [4, 5][index]
            def __call__(self, n): return -n
        answer = len(Bag()), list(Bag()), Bag()(2)
    """,
    "properties": """
        class Box:
            @property
            def size(self): return self._size
            @size.setter
            def size(self, new): self._size = new + 1
            def _read(self): return 9
            nine = property(_read)
        box = Box()
        box.size = 4
        answer = box.size, box.nine
    """,
    "names in strings": """
        class Menu:
            def on_left(self): return 1
            def on_right(self): return 2
            def alpha(self): return 3
            def beta(self): return 4
        names = ["on_%s" % "left", "on_" + "right"] + "alpha beta".split()
        answer = [getattr(Menu(), name)() for name in names]
    """,
    "keywords": """
        from .other import Base
        def forward(**options): return Base().scaled(**options)
        step = 3
        def only(step, *, by=step): return step * by
        answer = Base().scaled(offset=5), forward(factor=4), only(2)
    """,
    "a base under another name": """
        from PKG.part.other import Base as Parent
        class Child(Parent):
            def __init__(self):
                Parent.__init__(self)
                self.third, self.fourth = 3, 4
        child = Child()
        answer = child.first, child.second, child.third, child.fourth
    """,
    "scopes": """
        size = 5
        class Shelf:
            size = size + 1
            for extra in range(3):
                size += extra
            def get(self, most=size): return most, size
        def squares(): return [size * size for size in range(3)], size
        def counter():
            total = 0
            def add(n):
                nonlocal total
                total += n
                return total
            return add(1), add(2)
        answer = Shelf().get(), squares(), counter()
    """,
    "a function that is replaced": """
        def table(): return [1, 2, 3]
        table = table()
        answer = table
    """,
    "constants and assignments": """
        from typing import TYPE_CHECKING
        LOW = LEAST = 2
        if TYPE_CHECKING:
            from typing import Any
        else:
            chosen = 1
        def peek(): return chosen
        def late():
            global chosen
            from PKG.part.other import LIMIT
            chosen, before = 5, peek()
            head, *rest = 1, 2, 3
            both = left, right = 4, 6
            return LIMIT, before, rest, both, right
        answer = LOW + LEAST, late()
    """,
    "wildcard imports": """
        from meowcade_firmware.engine.viper import import_each, import_one
        bases: tuple = import_each("PKG.*.other", "Base", "part", "part")
        def find(folder):
            try:
                found = import_one("PKG.*.other", "Base", folder)
            except ImportError:
                return None
            return found().second
        answer = [base().first for base in bases], find("part"), find("no-part")
    """,
    "an exception's name": """
        class FullError(ValueError): pass
        answer = FullError.__name__
    """,
}


def linked(package, *others):
    return link(lower_modules([f"{package}.part.{name}" for name in ("main", *others)], False), ["part_main"])


def load(sources, name):
    modules, sources = {}, for_cpython(sources)

    def find(name, *details):
        if name in sources and name not in modules:
            modules[name] = ModuleType(name)
            vars(modules[name])["__builtins__"] = vars(builtins) | {"__import__": find}
            exec(sources[name], vars(modules[name]))
        return modules.get(name) or __import__(name, *details)

    return find(name)


@pytest.fixture(params=PROGRAMS)
def program(request, write_modules):
    return write_modules(other=OTHER, main=textwrap.dedent(PROGRAMS[request.param]) + "def run(): return answer\n")


def test_linking_keeps_the_answer(program):
    assert load(linked(program), "part_main").run() == import_module(f"{program}.part.main").run()


@needs_rig
def test_linking_keeps_the_answer_on_the_rig(program):
    sources = {name: source for name, source in linked(program).items() if not name.endswith(".txt")}
    command = _compiler_command(TARGETS["meowbit"].compiler_flags)
    rig = rig_with({f"{name}.mpy": _cross_compile(name, source, command) for name, source in sources.items()})
    assert (
        eval(rig.exec("import part_main\nprint(repr(part_main.run()))")) == import_module(f"{program}.part.main").run()
    )


@pytest.mark.parametrize("imported", ["", "from PKG.part.api import Sprite\nkept = Sprite\n"])
def test_a_public_module_keeps_its_names_and_keywords(write_modules, imported):
    api = """
        from PKG.part.other import LIMIT, Base
        __all__ = ["LIMIT", "Base", "Sprite", "make"]
        class Sprite(Base):
            def __init__(self, speed=1):
                Base.__init__(self)
                self._hidden = speed
            def hop(self, height): return self._hidden * height
        def make(fast=False): return Sprite(9 if fast else 1)
    """
    api = load(linked(write_modules(other=OTHER, api=api, main=imported), "api"), "part_api")
    sprite = api.make(fast=True)
    sprite.a = sprite.b = sprite.x = 0
    assert (api.LIMIT, sprite.hop(height=2), sprite.scaled(offset=1), api.Sprite(speed=3).hop(1)) == (7, 18, 3, 3)
    assert isinstance(sprite, api.Base)


def test_a_method_that_a_protocol_marks_keeps_its_name(write_modules):
    source = """
        from typing import Protocol
        from meowcade_firmware.engine.viper import public
        class Shelf(Protocol):
            @public
            def stack(self): ...
        class Wooden:
            def stack(self): return 1
            def polish(self): return 2
        def run(shelf: Shelf): return Wooden()
    """
    shelf = load(linked(write_modules(main=source)), "part_main").run(None)
    assert shelf.stack() == 1 and not hasattr(shelf, "polish")


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("from PKG.part import other\nother.bump()", "from package.module import name"),
        ("from . import other\nother.bump()", "from package.module import name"),
        ("import PKG.part.other", "from package.module import name"),
        ("from PKG.part.other import *", "List them"),
        ("from PKG.part.other import missing\nmissing()", "has no missing"),
        ("from typing import cast\nn = cast(int, 1)", "no such module"),
        ("from typing import Protocol\nclass P(Protocol): ...\nclass C(P): ...", "P is used when the code runs"),
        ("SIZE = 1\ndef f(SIZE): return SIZE", "nothing else may have that name"),
        ("SIZE = 1\nSIZE += 1", "nothing else may have that name"),
        ("def f(items):\n assert items.pop()", "runs no `assert`"),
        ("from PKG.part.other import count\ndef f(): return count", "Keep it in an object"),
        ("from PKG.part.other import bump\nbump = [bump]", "Keep it in an object"),
        ("try:\n from PKG.part.other import bump\nexcept ImportError:\n pass\nbump()", "not under"),
        ("def f(): return globals()['f']", "linker's names"),
        ("def f(a): return a.__dict__", "linker's names"),
        ("def f(size): return f(**{'size': 1})", "Name each one"),
        ("def f(): return import_one('PKG.*.other', 'bump', 'part')", "whole of an assignment"),
        ("from PKG.part.other import bump\nbump(__import__('part_other'))", "has no name"),
    ],
)
def test_what_would_change_its_meaning_is_refused(write_modules, source, complaint):
    with pytest.raises(MeowcadeError, match=complaint):
        linked(write_modules(other=OTHER, main=source))


@needs_rig
def test_the_short_names_take_no_heap():
    probe = "import micropython\nfor n in {!r}.split(): hasattr(0, n)\nmicropython.qstr_info()"
    rig = rig_with({})
    before = rig.exec(probe.format("hasattr " * 3))
    names = " ".join({*FOR_ARGUMENTS, *FOR_ATTRIBUTES, *FOR_GLOBALS})
    assert rig.exec(probe.format(names)) == before != rig.exec(probe.format("a_new_name and_another"))


def test_no_class_is_given_a_name_that_would_mislead_in_a_message(write_modules):
    source = "class _Hidden: ...\ndef run(): return _Hidden()"
    name = type(load(linked(write_modules(main=source)), "part_main").run()).__name__
    assert name != "_Hidden" and name not in WORDS
