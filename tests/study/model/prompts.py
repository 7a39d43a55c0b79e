"""Reaction prompts."""

from study.model.things import TICK_MS


class Prompt:
    def __init__(self, entry):
        self.entry = entry
        self.key = entry.get("input_key", "K_1")
        timeout = entry.get("timeout_millis", 5000)
        self.timeout_ms = float("inf") if timeout == "never" else float(timeout) or float("inf")
        image = entry.get("image", "triangle.png")
        self.image = "transparent.png" if image in (None, "none") else image
        self.sound = entry.get("sound", "tone440.wav") or "none"
        self.visible = self.answered = False
        self.millis = 0

    @property
    def waiting(self):
        return self.visible and not self.answered

    def is_due(self, step_ms, new_count):
        times = self.entry.get("showtimes_millis", [])
        on_time = any(step_ms - TICK_MS < time <= step_ms or (time == 0 and step_ms == TICK_MS) for time in times)
        return on_time or new_count in self.entry.get("showtimes_trigger_counts", [])

    def cells(self, state, **outcome):
        values = {"sound": self.sound, "image": self.image, "state": state, "millis": self.millis, **outcome}
        return {f"reaction_prompt_{name}": value for name, value in values.items()}

    def update(self, keys, unwanted):
        """For a visible prompt. Gives its cells, and the name of the score that it has just earned, if any."""
        self.millis += TICK_MS
        timed_out = self.millis >= self.timeout_ms
        if self.answered:
            result = self.cells("after_complete"), None
        elif self.key in keys:
            result = self.cells("complete", passed="true", pressed_key=self.key), "score_pass"
        elif unwanted and self.entry.get("fail_on_wrong_key"):
            result = self.cells("failed", passed="false", pressed_key=unwanted[0]), "score_fail"
        elif timed_out:
            result = self.cells("timeout", passed="false"), "score_miss"
        else:
            return self.cells("waiting"), None
        self.answered = True
        self.visible = bool(self.entry.get("stay_visible")) and not timed_out
        return result


def update_prompts(prompts, keys, step_ms, new_count, row, add_points):
    """Writes to the frame's row, and gives the cells of each outcome. `new_count` is None if no pulse came."""
    wanted = {prompt.key for prompt in prompts if prompt.waiting}
    unwanted = [key for key in keys if key not in wanted]
    outcomes = []
    for prompt in prompts:
        if prompt.visible:
            cells, score = prompt.update(keys, unwanted)
            row.update(cells)
            if score:
                outcomes.append(cells)
                add_points(prompt.entry.get(score) or 0)
        elif prompt.is_due(step_ms, new_count):
            prompt.visible, prompt.answered, prompt.millis = True, False, 0
    return outcomes


def close_prompts(prompts, row):
    outcomes = [prompt.cells("timeout_step_end") for prompt in prompts if prompt.waiting]
    for cells in outcomes:
        row.update(cells)
    return outcomes
