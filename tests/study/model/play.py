"""The two game steps. An update fills in the frame's row and adds to its events."""

import json
from collections import Counter

from study.model.levels import generate
from study.model.things import FIELD, TICK_MS, Asteroid, Crystal, Powerup, touches

BANNER_FRAMES = 63
COUNTDOWN_MS = 2000


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


class Play:
    """What both steps share. `banners` holds the name of each frame's banner that is still to come."""

    def __init__(self):
        self.banners = []
        self.attempt = 1
        self.points = 0
        self.asteroids = []

    @property
    def top_screen(self):
        return self.banners[0] if self.banners else self.name

    @property
    def showing(self):
        return [crystal for crystal in self.crystals if crystal.showing]

    def begin_attempt(self, level, countdown):
        self.level_ms = -COUNTDOWN_MS if countdown else 0
        self.begun = False
        self.collected = 0
        self.powerups = [Powerup(entry) for entry in level["powerup_list"]]
        self.powerup = self.powerups[0]
        self.next_powerup = 1 % len(self.powerups)

    def update(self, given, row, events):
        if self.banners:
            self.banners.pop(0)
            if not self.banners:
                self.after_banners()
            return
        self.events = events
        if not self.begun:
            self.begun = True
            events.append("game_level_begin")
        self.level_ms += TICK_MS
        self.state = "countdown" if self.level_ms < 0 else "playing"
        self.ship = tuple(min(max(value, 0), most) for value, most in zip(given.cursor, FIELD, strict=True))
        for asteroid in self.asteroids:
            asteroid.move()
        self.age_crystals()
        if self.state == "playing":
            self.run_powerup()
            self.collect_crystals()
            self.pick_up_powerup()
            self.crash()
        elif self.powerup.active:
            self.powerup.take_effect(self.ship, self.asteroids)
        self.log(row)
        self.after_row()

    def age_crystals(self):
        pass

    def after_row(self):
        pass

    def add_points(self, points):
        pass

    def run_powerup(self):
        if self.powerup.spent:
            self.powerup = self.powerups[self.next_powerup]
            self.powerup.spent = False
            self.next_powerup = (self.next_powerup + 1) % len(self.powerups)
        if self.powerup.active:
            self.powerup.run_timer(self.asteroids)
        if self.powerup.active:
            self.powerup.take_effect(self.ship, self.asteroids)

    def pick_up_powerup(self):
        if not self.powerup.active and not self.powerup.spent and touches(self.ship, self.powerup):
            self.powerup.activate(self.asteroids)
            if self.powerup.type != "none":
                self.events.append(f"game_{self.powerup.type}_activate")

    def crash(self):
        shielded = self.powerup.active and self.powerup.type == "shield"
        if not shielded and any(touches(self.ship, asteroid) for asteroid in self.asteroids):
            self.state = "dead"
            self.banners[:0] = ["game_over"] * BANNER_FRAMES
            self.on_death()
            self.events.append("game_death")

    def on_death(self):
        pass

    def log(self, row):
        powerup = self.powerup
        row.update(level_millis=self.level_ms, level_name=self.level_name, level_attempt=self.attempt)
        row.update(level_state=self.state, targets_collected=self.collected)
        row.update(active_powerup=powerup.type if powerup.active else "none")
        row.update(powerup_diameter=powerup.diameter, powerup_type=powerup.type)
        row["powerup_x"], row["powerup_y"] = powerup.centre
        row["cursor_x"], row["cursor_y"] = self.ship
        if self.showing:
            row["target_x"], row["target_y"] = self.showing[0].centre
        for number, asteroid in enumerate(self.asteroids, 1):
            row[f"asteroid_{number}_centerx"], row[f"asteroid_{number}_centery"] = asteroid.centre
            row[f"asteroid_{number}_diameter"] = asteroid.diameter


class FixedPlay(Play):
    name = "gameplay"

    def __init__(self, step, folder):
        super().__init__()
        names = step["levels"]
        if isinstance(names, str):
            names, folder = read_json(folder / names)["levels"], (folder / names).parent
        self.levels = [(name, read_json(folder / name)) for name in names]
        self.most_asteroids = max(len(level["asteroids"]) for _, level in self.levels)
        self.index = 0
        self.set_up()

    def set_up(self):
        self.level_name, level = self.levels[self.index]
        self.asteroids = [Asteroid(**entry) for entry in level["asteroids"]]
        self.crystals = [Crystal(corner) for corner in level["target_positions"]]
        self.crystals[0].showing = True
        self.begin_attempt(level, countdown=True)

    def collect_crystals(self):
        crystal = self.crystals[self.collected]
        if not touches(self.ship, crystal):
            return
        self.collected += 1
        self.events.append("game_crystal_collected")
        if self.collected < len(self.crystals):
            crystal.showing, self.crystals[self.collected].showing = False, True
        else:
            self.state = "completed"
            self.banners = ["level_complete"] * BANNER_FRAMES
            self.events.append("game_level_complete")

    def after_banners(self):
        if self.collected == len(self.crystals):
            self.index, self.attempt = (self.index + 1) % len(self.levels), 1
        else:
            self.attempt += 1
        self.set_up()


class AdaptivePlay(Play):
    name = "gameplay-adaptive"

    def __init__(self, step, folder):
        super().__init__()
        self.step = step
        templates = step["level_templates"]
        if isinstance(templates, str):
            templates = read_json(folder / templates)["levels"]
        self.templates = [read_json(folder / entry) if isinstance(entry, str) else entry for entry in templates]
        self.most_asteroids = max(template["asteroid_count"] for template in self.templates)
        self.uses = Counter()
        self.score = float(step.get("start_level", 0))
        self.colours, self.wanted, self.lifetime_ms = None, 1, None
        if step.get("multicolor_crystal_scoring"):
            self.colours = step.get("multicolor_crystal_numbers", [1])
            self.wanted = step.get("multicolor_crystal_num_showing", 1)
            if type(step.get("multicolor_crystal_lifetime_ms")) in (int, float):
                self.lifetime_ms = step["multicolor_crystal_lifetime_ms"]
        self.table = step.get("multicolor_crystal_score_table", [[10] * 6] * 5)
        self.previous_colour = 6
        self.index = None
        self.set_up(after_completion=False)

    @property
    def rank(self):
        return int(self.score + 0.001)

    def change_score(self, change):
        old_rank = self.rank
        self.score = min(max(0.0, self.score + change), len(self.templates) + 1)
        if self.rank != old_rank:
            self.events.append(f"adaptive_difficulty_{'increase' if self.rank > old_rank else 'decrease'}")

    def set_up(self, after_completion):
        old_index, self.index = self.index, min(self.rank, len(self.templates) - 1)
        changed = self.index != old_index
        self.level_name = f"dynamic-{self.index}"
        template = self.templates[self.index]
        level = generate(template, self.uses[self.index], self.colours)
        self.uses[self.index] += 1
        self.target_count = template["target_count"]

        generated = [Asteroid(**entry) for entry in level["asteroids"]]
        if old_index is None:
            self.asteroids = generated
        elif changed or not self.step.get("continuous_asteroids_on_same_level"):
            self.retarget(generated)

        running = self.powerup if after_completion and self.powerup.active else None
        self.begin_attempt(level, not after_completion or (changed and self.step.get("show_advance_countdown")))
        if running:
            self.powerups.insert(0, running)
            self.powerup = running

        corners = level["target_positions"]
        colours = level.get("colours", [1] * len(corners))
        fresh = [Crystal(corner, colour) for corner, colour in zip(corners, colours, strict=True)]
        self.crystals = (self.showing if after_completion else []) + fresh
        self.pointer = 0
        self.refill()

    def retarget(self, generated):
        old_count = len(self.asteroids)
        for surplus in self.asteroids[len(generated) :]:
            surplus.goal = list(surplus.velocity)
            surplus.resize(1, 1000)
        for number in range(old_count, len(generated)):
            self.asteroids.append(self.asteroids[number % old_count].clone())
        locked = self.step.get("adaptive_asteroid_size_locked_to_initial")
        for number, (asteroid, target) in enumerate(zip(self.asteroids, generated, strict=False)):
            asteroid.goal = list(target.velocity)
            asteroid.resize(asteroid.diameter if locked and number < old_count else target.diameter, 2000)

    def refill(self):
        for turn in range(self.wanted - len(self.showing)):
            crystal = self.crystals[self.pointer]
            crystal.showing = True
            crystal.age_ms = -(3 * turn * (self.lifetime_ms or 0) // 10)
            self.pointer = (self.pointer + 1) % len(self.crystals)

    def age_crystals(self):
        for crystal in self.showing:
            crystal.age_ms += TICK_MS
            if self.lifetime_ms is not None and crystal.age_ms > self.lifetime_ms:
                crystal.showing = False

    def add_points(self, points):
        if self.colours:
            self.points += int(points)

    def collect_crystals(self):
        for crystal in self.showing:
            if not touches(self.ship, crystal):
                continue
            crystal.showing = False
            self.collected += 1
            self.add_points(self.table[crystal.colour - 1][self.previous_colour - 1])
            self.previous_colour = crystal.colour
            self.events.append("game_crystal_collected")
            if self.collected >= self.target_count:
                self.state, self.attempt = "completed", 1
                self.change_score(float(self.step.get("level_completion_increment", 1)))
                self.events.append("game_level_complete")
                self.set_up(after_completion=True)

    def on_death(self):
        self.change_score(-float(self.step.get("level_death_decrement", 1)))
        if self.powerup.active:
            self.powerup.end(self.asteroids)

    def after_banners(self):
        self.attempt += 1
        self.points = 0
        self.set_up(after_completion=False)

    def log(self, row):
        super().log(row)
        row.update(adaptive_level_score=self.score, multicolor_crystal_score=self.points)

    def after_row(self):
        self.asteroids = [asteroid for asteroid in self.asteroids if asteroid.diameter >= 10]
        self.refill()
