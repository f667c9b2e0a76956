PYTHON ?= python3
BIN := .venv/bin
# A file's tests stay in one process, as some share a costly set-up. Each process would
# compile every test again if it could not write bytecode.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n 4 --dist loadfile
# An install compiles these, so it is made again when one of them changes.
TYPES := $(wildcard cardcli/games/koltsina/*/*.pxd)
BUILD := pyproject.toml setup.py $(TYPES) $(TYPES:.pxd=.py)

.PHONY: league test test-slow lint benchmark

league: .venv/installed
	$(BIN)/cardcli match matches/league.yaml

test: .venv/installed-dev
	$(PYTEST) -m "not slow"

test-slow: .venv/installed-dev
	$(PYTEST) -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	for system in linux darwin win32; do $(BIN)/mypy --platform $$system || exit; done
	$(BIN)/lint-imports --no-cache

benchmark: .venv/installed-peers
	$(BIN)/python -m benchmarks.speed $(ONLY)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: $(BUILD) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: $(BUILD) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[plot,cluster,rl,browser,$*]"
	touch $@ .venv/installed
