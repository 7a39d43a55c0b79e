PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/ready

.PHONY: play demo test soak check bench firmware pictures

play: $(READY)
	$(BIN)/meowcade play

test: $(READY)
	$(BIN)/python -m pytest -n auto

soak: $(READY)
	$(BIN)/python -m pytest -n auto -m soak

check: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --config-file tests/typing/circuitpython.ini

bench: $(READY)
	$(BIN)/python tests/bench_on_rig.py $(OPTIONS)

firmware: $(READY)
	$(BIN)/python -m meowcade.build

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	$(PYTHON) -c "open('$@', 'w')"
