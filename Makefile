PYTHON ?= python3
BIN := .venv/bin
OLDEST := .venv/oldest
# Two processes of one thread each get through the many small tests faster than one of two.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
PYTEST := -m pytest --numprocesses 2 --dist loadfile

.PHONY: run test test-oldest lint

run: .venv/.app
	$(BIN)/regroup app $(ARGS)

test: .venv/.dev
	$(ONE_THREAD) $(BIN)/python $(PYTEST) $(ARGS)

# The same tests in a second environment, which has the lowest version of each requirement.
test-oldest: | $(BIN)/pip
	$(BIN)/python -m pip install uv
	$(BIN)/uv venv --clear --python $(BIN)/python $(OLDEST)
	$(BIN)/uv pip install --python $(OLDEST) --resolution lowest-direct --editable '.[dev,ray]'
	$(ONE_THREAD) $(OLDEST)/bin/python $(PYTEST) $(ARGS)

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
