"""The level generator."""

import random

SIZES = {
    "small": [60, 100, 90, 70, 110, 80],
    "medium": [110, 120, 150, 120, 140, 130],
    "large": [200, 160, 170, 220, 210, 220],
}
SIZES["varied"] = SIZES["small"] + SIZES["medium"] + SIZES["large"]
SPEEDS = {
    "veryslow": [1, 1, 1, 1],
    "slow": [2, 3, 3, 4],
    "medium": [4, 6, 6, 7],
    "fast": [10, 12, 12, 14],
    "extreme": [16, 20, 20, 22],
    "plaid": [26, 28, 30, 32],
}
TYPES = {"shield": ["shield"], "slow": ["slow"], "all": ["shield", "slow"], "none": []}


def generate(template, uses=0, colours=None):
    """A level, as in a file. With `colours` it has more crystals, and a list of their colours."""
    draws = random.Random(template["seed"])
    for _ in range(200 * uses):
        draws.getrandbits(32)
    count = template["target_count"]
    if colours:
        count = 5 * (count + len(colours))
    level = {
        "target_positions": [[draws.randrange(1249), draws.randrange(865)] for _ in range(count)],
        "asteroids": [_asteroid(template, draws) for _ in range(template["asteroid_count"])],
        "powerup_list": _powerups(template, draws),
    }
    if colours:
        level["colours"] = [draws.choice(colours) for _ in range(count)]
    return level


def _listed(value, named):
    return named[value] if isinstance(value, str) else value


def _asteroid(template, draws):
    diameter = draws.choice(_listed(template.get("asteroid_sizes", "large"), SIZES))
    speed = draws.choice(_listed(template.get("asteroid_speeds", "slow"), SPEEDS))
    dx, dy = 1 + draws.randrange(speed), 1 + draws.randrange(speed)
    if draws.randrange(2):
        dx = -dx
    if draws.randrange(2):
        dy = -dy
    top = draws.randrange(897 - diameter)
    left = draws.randrange(1281 - diameter)
    return {"diameter": diameter, "dx": dx, "dy": dy, "top": top, "left": left}


def _powerups(template, draws):
    types = _listed(template.get("powerup_types", "all"), TYPES)
    count = template.get("powerup_count", 10)
    if not count or not types:
        return [{"type": "none", "duration": 1}]
    initial_delay, delay = template.get("powerup_initial_delay", 0), template.get("powerup_delay", 1)
    entries = [{"type": "none", "duration": initial_delay}] if initial_delay > 0 else []
    for _ in range(count):
        left, top = draws.randrange(1249), draws.randrange(865)
        entries.append({"type": draws.choice(types), "diameter": 32, "left": left, "top": top})
        if initial_delay <= 0 < delay:
            entries.append({"type": "none", "duration": delay})
    return entries
