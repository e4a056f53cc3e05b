PYTHON ?= python3
VENV ?= .venv
POLICY ?= strict.apx
BIN := $(VENV)/bin

.PHONY: run test e2e bench lint

$(VENV)/has-%: pyproject.toml
	@test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	@echo "Setting up $(VENV)" >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check -e '.$(filter-out [run],[$*])' >&2
	@$(BIN)/python -m compileall -q apexe middleware
	@touch $@

run: $(VENV)/has-run
	@$(BIN)/apexe serve --policy $(POLICY) --transport http --explorer

test: $(VENV)/has-test
	$(BIN)/pytest -q -n auto

e2e: $(VENV)/has-test
	bash .ci/agent-hosts $${APEXE_PEERS:-.peers}/hosts
	$(BIN)/pytest -q -n 2 -m install

bench: $(VENV)/has-bench
	$(BIN)/python -m tests.bench $(ONLY)

lint: $(VENV)/has-lint $(VENV)/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

.PRECIOUS: $(VENV)/has-%
