# Each target sets up what it needs in .venv, or in VENV. See docs/development.md.

PYTHON ?= python3
VENV := .venv
JOBS ?= 2
BIN := $(VENV)/bin
PINS := constraints.txt

# Unlike the flag, the variables also reach the environment in which pip builds the package.
INSTALL := PIP_CONSTRAINT=$(PINS) PIP_BUILD_CONSTRAINT=$(PINS) \
	$(BIN)/python -m pip install --quiet --disable-pip-version-check

# The tests start many processes, each of which would otherwise compile the source again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses $(JOBS) --dist loadfile

.PHONY: bench bench-host bench-ladder bench-term bench-waits bench-speed bench-neighbours demo test test-unit test-slow test-long test-chaos lint chaos stack pins
.NOTPARALLEL:

demo: $(VENV)/.run
	@$(BIN)/fliplog demo

# Every test is in one of `test`, `test-slow`, `test-long` and `test-chaos`.
# `test-unit` is a part of `test`.
test: $(VENV)/.dev
	$(PYTEST) -m 'not (slow or long)' $(ARGS)

test-unit: $(VENV)/.dev
	$(PYTEST) -m 'not (slow or long or server or command_line)' $(ARGS)

# xdist would put the files of fewest tests last, though the longest runs are among them.
test-slow: $(VENV)/.dev
	$(PYTEST) --no-loadscope-reorder -m slow $(ARGS)

test-long: $(VENV)/.dev
	$(PYTEST) -m long --ignore tests/chaos $(ARGS)

# One at a time: these check the clocks, which stand still on an overloaded machine.
test-chaos: $(VENV)/.dev
	$(PYTEST) --numprocesses 0 -m long tests/chaos $(ARGS)

# One that falls short does not keep the others from running. ARGS are for the first.
bench:
	@$(MAKE) bench-speed; speed=$$?; $(MAKE) -k bench-waits bench-host bench-term bench-ladder bench-neighbours ARGS= && exit $$speed

bench-host bench-ladder bench-term bench-waits: bench-%: $(VENV)/.dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m tests.benchmarks.$* $(ARGS)

bench-neighbours: $(VENV)/.dev
	$(BIN)/python -m tests.benchmarks.neighbours $(ARGS)

bench-speed: $(VENV)/.dev
	@$(INSTALL) --editable '.[bench]'
	$(BIN)/python -m tests.benchmarks.speed $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

chaos: $(VENV)/.dev
	@$(BIN)/python -m tests.chaos $(ARGS)

stack: $(VENV)/.run
	@exec $(BIN)/python -m deploy.stack $(ARGS)

# Keeps the versions already pinned, unless ARGS is --upgrade or --upgrade-package NAME.
# The names on standard input are the tools that build and install the package.
pins: | $(BIN)/pip
	$(INSTALL) uv
	printf '%s\n' editables hatchling uv | $(BIN)/uv pip compile pyproject.toml - \
		--all-extras --universal --python-version 3.11 --quiet --no-annotate \
		--custom-compile-command 'make pins' --output-file $(PINS) $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or newer is needed: name one, as in make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml $(PINS) | $(BIN)/pip
	@echo "Installing Fliplog in $(VENV)..."
	@$(INSTALL) --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml $(PINS) | $(BIN)/pip
	@echo "Installing Fliplog and its development tools in $(VENV)..."
	@$(INSTALL) --editable '.[dev]' uv
	@touch $(VENV)/.run $@
