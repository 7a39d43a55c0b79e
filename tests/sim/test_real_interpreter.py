import pytest

from support.micropython import needs_micropython, run_micropython

pytestmark = needs_micropython

LOOP = """
import fake_board, micropython
from engine_loop import Loop

class Scene:
    def tick(self):
        board.buttons.poll()
        {work}
        return loop.ticks < 300
    def draw(self):
        board.display.show(None)
    def idle(self, spare_us):
        return False

board = fake_board.create()
loop, scene = Loop(board.clock), Scene()
micropython.heap_lock()
loop.run(scene)
micropython.heap_unlock()
print(board.display.frames)
"""


def test_the_loop_crosses_the_wrap_without_allocating():
    assert run_micropython(LOOP.format(work=""), ["meowcade_firmware.engine.loop"]) == "299\n"


def test_a_frame_that_allocates_is_caught():
    with pytest.raises(pytest.fail.Exception, match="MemoryError"):
        run_micropython(LOOP.format(work="[loop.ticks]"), ["meowcade_firmware.engine.loop"])
