PYTHON ?= python3
BIN := .venv/bin
OLDEST := .venv/oldest

.PHONY: run test test-oldest lint

run: .venv/.app
	$(BIN)/regroup app $(ARGS)

test: .venv/.dev
	$(BIN)/python -m pytest $(ARGS)

# The same tests in a second environment, which has the lowest version of each requirement.
test-oldest: | $(BIN)/pip
	$(BIN)/python -m pip install uv
	$(BIN)/uv venv --clear --python $(BIN)/python $(OLDEST)
	$(BIN)/uv pip install --python $(OLDEST) --resolution lowest-direct --editable '.[dev,ray]'
	$(OLDEST)/bin/python -m pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Regroup needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.app: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/.dev: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --editable '.[dev,ray]'
	command -v chromium || command -v chromium-browser || $(BIN)/playwright install chromium
	touch .venv/.app $@
