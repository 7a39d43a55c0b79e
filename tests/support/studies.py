"""Scripts that ask much of a board."""

import random


def heavy_script(seconds=20):
    """As labs' scanner studies are: 18 templates, five colours, three prompts, a faded block, waits for pulses."""
    templates = [
        {"target_count": 10, "asteroid_count": 1 + rank * 7 // 17, "asteroid_sizes": "varied", "seed": rank}
        for rank in range(18)
    ]
    prompts = [
        {
            "diameter": diameter,
            "image": image,
            "input_key": key,
            "position_list": [[150 * place, 100 * place] for place in range(7)],
            "showtimes_millis": list(range(first_ms, 240_000, 10_000)),
        }
        for diameter, image, key, first_ms in (
            (100, "triangle.png", "K_1", 1000),
            (100, "square.png", "K_3", 4000),
            (150, "ufo.gif", "K_1", 7000),
        )
    ]
    script = [{"action": "instructions_alt", "duration": 2}]
    for block in range(5):
        script.append(
            {
                "action": "game-adaptive",
                "duration": seconds,
                "start_level": 4 * block,
                "game_element_opacity": 60 if block % 2 else 255,
                "multicolor_crystal_scoring": True,
                "multicolor_crystal_numbers": [1, 2, 3, 4, 5],
                "multicolor_crystal_num_showing": 3,
                "multicolor_crystal_lifetime_ms": 6000,
                "level_templates": templates,
                "reaction_prompts": prompts,
            }
        )
        script.append({"action": "text", "text": "Rest.", "trigger_count": 3})
    return script


def quick_levels_script(count, frames_each=12):
    """A script of one-crystal levels, input that finishes them, and where CPython's own generator puts each crystal."""
    template = {"seed": 77, "target_count": 1, "asteroid_count": 0, "powerup_count": 0}
    crystals = []
    for uses in range(count + 1):
        chance = random.Random(77)
        chance.getrandbits(32 * 200 * uses)
        crystals.append((chance.randrange(1249) + 16, chance.randrange(865) + 16))
    rows = []
    for x, y in crystals[:-1]:
        # The ship waits in the furthest corner, through the countdown at first.
        rows += [f"{1280 * (x < 640)},{896 * (y < 448)},,0,"] * (frames_each if rows else 125) + [f"{x},{y},,0,"]
    return [{"action": "game-adaptive", "level_templates": [template]}], rows, crystals
