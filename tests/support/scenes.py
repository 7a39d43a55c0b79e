"""Random frames, as calls on a canvas that can be made here or written out for a board."""

import random

PICTURE_AT, MASK_AT = 0, 100
_bytes = random.Random(1)
SHEET = bytes([9, 7, *(_bytes.choice((0, 1, 5, 17, 31)) for _ in range(98))]) + _bytes.randbytes(200)


def random_call(rng):
    x, y, colour = rng.randint(-30, 170), rng.randint(-30, 140), rng.randrange(32)
    width, height = rng.randint(0, 40), rng.randint(0, 40)
    return rng.choice(
        [
            ("rect", x, y, width, height, colour),
            ("disc", x, y, width, colour),
            ("ring", x, y, width, colour),
            ("line", x, y, rng.randint(-30, 190), rng.randint(-30, 150), colour),
            ("picture", x, y, PICTURE_AT, colour),
            ("stretched", x, y, width, height, PICTURE_AT, colour),
            ("mask", x, y, width, height, MASK_AT, colour),
            ("text", x, y, rng.randbytes(rng.randint(0, 9)), colour, rng.randint(1, 3)),
            ("number", x, y, rng.randint(-99999, 99999), colour, rng.randint(1, 2), rng.randint(1, 6)),
        ]
    )


def random_frames(seed, count):
    """Each is the one before with a few calls added, dropped or replaced."""
    rng = random.Random(seed)
    frame = [random_call(rng) for _ in range(12)]
    for _ in range(count):
        for _ in range(rng.randint(0, 3)):
            at = rng.randint(0, len(frame))
            frame[at : at + rng.randint(0, 2)] = [random_call(rng) for _ in range(rng.randint(0, 2))]
        yield frame[:20]


def draw(canvas, frame):
    canvas.clear()
    for name, *arguments in frame:
        getattr(canvas, name)(*arguments)
    return canvas
