# Every target sets up what it needs first, and does so only once. None of it needs root.
#
#   make demo [ARGS="posts.csv --port 8001"]   trends in the browser
#   make test                                  lint, types and tests
#   make faults                                kills real servers under a real cluster
#   make bench, make quality                   speed and quality, each beside a peer
#   make setup                                 all that `groundswell` needs, and no more

BIN := .venv/bin
PYTHON ?= python$(file < .python-version)
PINS := constraints.txt
# Without bytecode, each of Flink's Python workers takes seconds longer to start.
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode \
	--constraint $(PINS)

# Real posts to evaluate on. They are not part of the project, and tests skip without them.
DATA := $(abspath $(wildcard ../shared/data))
ifneq ($(DATA),)
export GROUNDSWELL_DATA ?= $(DATA)
endif

.PHONY: demo setup test lint faults bench quality
.NOTPARALLEL:

demo: .venv/.compiled
	@exec $(BIN)/groundswell demo $(ARGS)

setup: .venv/.kafka

test: lint .venv/.servers
	$(BIN)/pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

faults: .venv/.servers
	$(BIN)/pytest -m faults -v $(ARGS)

bench: .venv/.servers
	$(BIN)/python -m benchmarks $(ARGS)

quality: .venv/.dev .venv/.compiled
	$(BIN)/python -m benchmarks.quality $(ARGS)

$(BIN)/uv:
	@command -v $(PYTHON) >/dev/null || { echo "There is no $(PYTHON): install it, or set PYTHON." >&2; false; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint $(PINS) uv

# Java comes first: PyFlink's packages are compiled against it.
.venv/.installed: setup.cfg $(PINS) | $(BIN)/uv
	$(INSTALL) filelock platformdirs py-rattler
	@echo "Installing Groundswell's libraries, which takes a few minutes the first time"
	@JAVA_HOME="$$($(BIN)/python -c 'from jobs.stack.tools import java_home; print(java_home())')" \
		$(INSTALL) --editable .
	@touch $@

.venv/.dev: .venv/.installed
	$(INSTALL) --editable '.[dev]'
	@touch $@

.venv/.compiled: .venv/.installed $(shell find udfs -name '*.py')
	$(BIN)/groundswell setup --no-kafka
	@touch $@

.venv/.kafka: .venv/.installed jobs/stack/tools.py $(shell find udfs -name '*.py')
	$(BIN)/groundswell setup
	@touch .venv/.compiled $@

.venv/.servers: .venv/.dev .venv/.kafka .ci/packages
	@.ci/packages
	@touch $@
