"""A script, played one frame at a time, and the logs that come of it."""

import csv
from typing import NamedTuple

from study.model.play import AdaptivePlay, FixedPlay, Play, read_json
from study.model.prompts import Prompt, close_prompts, update_prompts
from study.model.things import TICK_MS
from support.golden import SUBJECT

STEP_COLUMNS = "subject_number,subject_run,total_millis,step_number,step_millis,step_trigger_count,top_screen"
LEVEL_COLUMNS = "level_millis,level_name,adaptive_level_score,level_attempt,level_state"
FIELD_COLUMNS = (
    "targets_collected,target_x,target_y,active_powerup,powerup_x,powerup_y,powerup_diameter,powerup_type,"
    "multicolor_crystal_score,cursor_x,cursor_y"
)
SURVEY_COLUMNS = "survey_prompt,survey_answer,survey_answer_number"
PROMPT_COLUMNS = ",".join(
    f"reaction_prompt_{name}" for name in ("sound", "image", "state", "millis", "passed", "pressed_key")
)
PAGES = {
    "instructions": "instructions",
    "instructions_alt": "instructions_alt",
    "text": "textdisplay",
    "blackscreen": "black",
}
EVENT_ORDER = (
    "step_begin",
    "game_level_begin",
    "game_crystal_collected",
    "adaptive_difficulty_increase",
    "game_level_complete",
    "game_shield_activate",
    "game_slow_activate",
    "adaptive_difficulty_decrease",
    "game_death",
)
MOUSE_BUTTONS = ("K_MOUSE1", "K_MOUSE2", "K_MOUSE3")


class Input(NamedTuple):
    cursor: tuple
    keys: list
    pulses: int
    survey: str


def read_inputs(path):
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file))[1:]
    return [Input((int(x), int(y)), keys.split(), int(pulses), survey) for _, x, y, keys, pulses, survey in rows]


class Page:
    """`update` says whether the participant asks to go on."""

    def __init__(self, step):
        self.top_screen = PAGES[step["action"]]

    def update(self, given, row, events):
        return self.top_screen != "black" and any(key in MOUSE_BUTTONS for key in given.keys)


class Survey:
    top_screen = "surveyquestion"

    def __init__(self, step):
        self.options = step["options"]
        self.cells = {"survey_prompt": step["prompt"], "survey_answer": "MISSING"}

    def update(self, given, row, events):
        if given.survey.isdigit():
            self.cells.update(survey_answer=self.options[int(given.survey) - 1], survey_answer_number=given.survey)
        row.update(self.cells)
        return given.survey == "next"


def screen_for(step, folder):
    match step["action"]:
        case "game":
            return FixedPlay(step, folder)
        case "game-adaptive":
            return AdaptivePlay(step, folder)
        case "survey":
            return Survey(step)
    return Page(step)


def steps_of(script):
    if isinstance(script, list):
        return script
    if "stepgroups" in script:
        return [step for group in script["stepgroups"] for step in group["steps"]]
    return script["steps"]


class Run:
    """Plays `script.json` in `folder`."""

    def __init__(self, folder):
        self.steps = steps_of(read_json(folder / "script.json"))
        self.screens = [screen_for(step, folder) for step in self.steps]
        self.rows = {"frames": [], "reactions": [], "survey": [], "events": []}
        self.frame = self.step_number = 0
        self._next_step()

    @property
    def finished(self):
        return self.step_number > len(self.steps)

    def play_frame(self, given):
        self.frame += 1
        self.step_ms += TICK_MS
        self.pulses += given.pulses
        values = (*SUBJECT, self.frame * TICK_MS, self.step_number, self.step_ms, self.pulses, self.screen.top_screen)
        row = dict(zip(STEP_COLUMNS.split(","), values, strict=True))
        events = ["step_begin"] if self.step_ms == TICK_MS else []
        outcomes = []

        go_on = self.screen.update(given, row, events)
        if isinstance(self.screen, Play):
            new_count = self.pulses if given.pulses else None
            outcomes = update_prompts(self.prompts, given.keys, self.step_ms, new_count, row, self.screen.add_points)
        ends = self._step_ends(go_on)
        if ends:
            outcomes += close_prompts(self.prompts, row)
            if isinstance(self.screen, Survey):
                self.rows["survey"].append(row)

        shared = {column: value for column, value in row.items() if not column.startswith("reaction_prompt_")}
        self.rows["reactions"] += [shared | cells for cells in outcomes]
        self.rows["frames"].append(row)
        self.rows["events"] += [
            {"frame": self.frame, "event": event} for event in sorted(events, key=EVENT_ORDER.index)
        ]
        if ends:
            self._next_step()

    def logs(self):
        """Each log's rows as text, with its header."""
        most = max([12, *(screen.most_asteroids for screen in self.screens if isinstance(screen, Play))])
        asteroids = [f"asteroid_{n + 1}_{part}" for n in range(most) for part in ("centerx", "centery", "diameter")]
        groups = {
            "frames": [STEP_COLUMNS, LEVEL_COLUMNS, FIELD_COLUMNS, SURVEY_COLUMNS, PROMPT_COLUMNS, *asteroids],
            "reactions": [STEP_COLUMNS, LEVEL_COLUMNS, PROMPT_COLUMNS],
            "survey": [STEP_COLUMNS, SURVEY_COLUMNS],
            "events": ["frame", "event"],
        }
        logs = {}
        for name, rows in self.rows.items():
            header = ",".join(groups[name]).split(",")
            logs[name] = [header, *([str(row.get(column, "")) for column in header] for row in rows)]
        return logs

    def _step_ends(self, go_on):
        duration, count = self.step.get("duration"), self.step.get("trigger_count")
        if duration is None and count is None:
            return go_on
        timed_out = duration is not None and self.step_ms > int(1000 * float(duration))
        return timed_out or (count is not None and self.pulses >= int(count))

    def _next_step(self):
        self.step_number += 1
        if not self.finished:
            self.step, self.screen = self.steps[self.step_number - 1], self.screens[self.step_number - 1]
            self.prompts = [Prompt(entry) for entry in self.step.get("reaction_prompts") or []]
            self.step_ms = self.pulses = 0
