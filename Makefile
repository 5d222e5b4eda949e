PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/.app
	$(BIN)/regroup app $(ARGS)

test: .venv/.dev
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy app.py clustering_core pages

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
