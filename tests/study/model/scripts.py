"""Random studies that go for the corners of the rules.

They stay clear of what docs/original.md says is different: speeds that are not exact in fixed point, more than three
keys in a step, and the stated limits.
"""

import json

from study.model.levels import SIZES, SPEEDS, TYPES

KEYS = ("K_1", "K_2", "K_z", "K_SPACE", "K_MOUSE1", "K_MOUSE3")
TEXTS = ("Yes", "No, never", 'Say "maybe"', "Two\nlines", "müde", "7", "MISSING", " padded ", "Yes")
PAUSES_S = (0, 0.001, 0.016, 0.032, 0.08, 0.128, 0.144, 0.16, 0.25, 0.3, 0.5, 0.8, 1, 1.008, 2, 0.0159, 0.1605)
SCORE_CHANGES = (0, 0.1, 0.25, 0.3, 1 / 3, 0.4, 0.5, 0.7, 1, 1, 1.0, 1.5, 2, 5, -0.5)


class ScriptWriter:
    """Writes `script.json` and the files that it names."""

    def __init__(self, draws, folder):
        self.draws = draws
        self.folder = folder
        self.files = 0

    def write(self):
        steps = [self.step() for _ in range(self.draws.randint(1, 6))]
        script = {"trigger_settings": {"mode": "keyboard", "keyboard_options": {"trigger_key": "K_5"}}}
        if self.chance(0.2):
            cut = self.draws.randint(1, len(steps))
            script["stepgroups"] = [{"steps": group} for group in (steps[:cut], steps[cut:]) if group]
        else:
            script["steps"] = steps
        (self.folder / "script.json").write_text(json.dumps(script, indent=1))

    def chance(self, probability):
        return self.draws.random() < probability

    def pick(self, *choices):
        return self.draws.choice(choices)

    def several(self, least, most, make):
        return [make() for _ in range(self.draws.randint(least, most))]

    def some(self, probability, **entries):
        return {key: value for key, value in entries.items() if self.chance(probability)}

    def file(self, content):
        self.files += 1
        name = f"file{self.files}.json"
        (self.folder / name).write_text(json.dumps(content, indent=1))
        return name

    def step(self):
        return self.pick(self.page, self.survey, self.game, self.game, self.adaptive, self.adaptive, self.adaptive)()

    def limits(self, most_frames):
        frames = self.draws.randint(most_frames // 4, most_frames) if self.chance(0.9) else self.pick(0, 1, 2, 126)
        duration = (16 * frames + self.pick(0, 0, 0, 1, 15, 15.9)) / 1000
        count = frames // 25
        if self.chance(0.15):
            duration, count = str(duration), str(count)
        return self.pick(
            {"duration": duration},
            {"duration": duration, "trigger_count": None},
            {"duration": duration, "trigger_count": count},
            {"trigger_count": count},
        )

    def page(self):
        action = self.pick("instructions", "instructions_alt", "text", "blackscreen")
        step = {"action": action}
        if action == "text":
            step.update(text=self.pick(*TEXTS), **self.some(0.5, title="Title"))
        return step | (self.limits(60) if action == "blackscreen" or self.chance(0.5) else {})

    def survey(self):
        step = {"action": "survey", "prompt": self.pick(*TEXTS), "options": self.several(1, 12, self.option)}
        return step | (self.limits(60) if self.chance(0.5) else {})

    def option(self):
        return self.pick(*TEXTS)

    def game(self):
        names = self.several(1, 3, lambda: self.file(self.level()))
        names += names[: self.pick(0, 0, 1)]
        levels = self.file({"levels": names}) if self.chance(0.3) else names
        return {"action": "game", "levels": levels, **self.limits(1200), **self.prompts()}

    def level(self):
        spots = self.several(1, 4, self.spot)
        return {
            "asteroids": [self.asteroid() for _ in range(self.pick(0, 1, 1, 2, 3, 5, 14))],
            "target_positions": self.several(1, 4, lambda: self.pick(*spots)),
            "powerup_list": self.several(1, 4, lambda: self.powerup(self.pick(*spots, self.spot()))),
        }

    def spot(self):
        if self.chance(0.15):
            return [self.pick(-40, -17, 0, 1248, 1270), self.pick(-20, 0, 864, 890)]
        return [self.draws.randrange(1249), self.draws.randrange(865)]

    def speed(self):
        if self.chance(0.3):
            return self.pick(0, 0.25, -0.25, 0.5, -0.75, 1, -1, 1 / 65536, -3 / 65536, 199, -200)
        parts = self.pick(1, 16, 65536)
        return self.draws.randint(-20 * parts, 20 * parts) / parts

    def asteroid(self):
        left, top = self.spot()
        if self.chance(0.2):
            left, top = self.pick(-1000, -300, -1, 1280, 2047, left), self.pick(-1000, -150, -1, 896, 2047, top)
        diameter = self.pick(1, 9, 10, 33, 64, 101, 200, 255, 400, self.pick(895, 896, 897, 1280))
        return self.some(0.9, diameter=diameter, left=left, top=top, dx=self.speed(), dy=self.speed())

    def powerup(self, spot):
        kind = self.pick("shield", "slow", "none")
        if kind == "none":
            return {"type": kind, **self.some(0.9, duration=self.pick(*PAUSES_S))}
        return {"type": kind, **self.some(0.8, diameter=self.pick(1, 32, 47, 300), left=spot[0], top=spot[1])}

    def adaptive(self):
        templates = self.several(1, 4, self.template)
        if self.chance(0.15):  # in all templates or none, since a new asteroid is a clone
            templates = [template | {"asteroid_count": 0} for template in templates]
        step = {"action": "game-adaptive", **self.limits(1600), **self.prompts()}
        step |= self.some(
            0.5,
            start_level=self.pick(0, 0.5, 0.9995, 1, 2.0, 2.7, len(templates), len(templates) + 1, 9.5, -0.5, -1),
            level_completion_increment=self.pick(*SCORE_CHANGES),
            level_death_decrement=self.pick(*SCORE_CHANGES),
            continuous_asteroids_on_same_level=self.chance(0.8),
            adaptive_asteroid_size_locked_to_initial=self.chance(0.8),
            show_advance_countdown=self.chance(0.8),
        )
        step |= self.some(
            0.75,
            multicolor_crystal_scoring=self.chance(0.9),
            multicolor_crystal_numbers=self.several(1, 6, lambda: self.draws.randint(1, 5)),
            multicolor_crystal_num_showing=self.pick(1, 2, 3, 5, 11, 16, 16),
            multicolor_crystal_lifetime_ms=self.pick(None, "never", 0, 15, 16, 100, 333, 480, 999, 2500, 6000),
            multicolor_crystal_score_table=[[self.points() for _ in range(6)] for _ in range(5)],
        )
        if self.chance(0.15):
            templates[0] = self.file(templates[0])
        step["level_templates"] = self.file({"levels": templates}) if self.chance(0.2) else templates
        return step

    def points(self):
        return self.pick(0, 10, -5, 7.9, -7.9, 100_000, -100_000, self.draws.randint(-99, 99))

    def template(self):
        template = {
            "seed": self.pick(0, -7, 2**32, 2**100 + 1, *(self.draws.getrandbits(32) for _ in range(6))),
            "target_count": self.pick(1, 1, 2, 2, 3, 6),
            "asteroid_count": self.pick(1, 1, 2, 3, 4, 7, 15),
        }
        sizes = self.several(1, 4, lambda: self.pick(10, 11, 45, 95, 128, 301, self.pick(641, 895, 896)))
        return template | self.some(
            0.7,
            asteroid_sizes=self.pick(*SIZES, sizes, sizes),
            asteroid_speeds=self.pick(*SPEEDS, self.several(1, 3, lambda: self.pick(1, 2, 8, 17, 64, 200))),
            powerup_count=self.pick(0, 1, 1, 2, 3),
            powerup_types=self.pick(*TYPES, self.several(0, 3, lambda: self.pick("slow", "shield"))),
            powerup_delay=self.pick(0, -1, *PAUSES_S),
            powerup_initial_delay=self.pick(0, -1, self.pick(*PAUSES_S)),
        )

    def prompts(self):
        if self.chance(0.3):
            return {}
        keys = ["K_1", *self.draws.sample(KEYS, 2)]
        return {"reaction_prompts": self.several(0, 5, lambda: self.prompt(keys))}

    def prompt(self, keys):
        return self.some(
            0.8,
            input_key=self.pick(*keys),
            showtimes_millis=self.several(0, 30, self.showtime),
        ) | self.some(
            0.6,
            image=self.pick("circle.png", "square.png", "none", None),
            sound=self.pick("tone659.wav", "none", None),
            showtimes_trigger_counts=self.several(0, 12, lambda: self.draws.randint(1, 40)),
            timeout_millis=self.pick("never", 0, 1, 16, 17, 160, 160.5, 400, "640", 1500),
            stay_visible=self.chance(0.6),
            fail_on_wrong_key=self.chance(0.8),
            score_pass=self.pick(None, 200, -3),
            score_fail=self.pick(None, -70, 0),
            score_miss=self.pick(None, -30, 11),
        )

    def showtime(self):
        return self.pick(400 * self.draws.randrange(50), self.draws.randrange(25_000), self.pick(0, 1, 16, 16.5, 17))
