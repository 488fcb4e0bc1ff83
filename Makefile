PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/has-app
	$(BIN)/gaussian $(ARGS)

test: .venv/has-test
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ARGS)

.venv/has-app: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Try: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet 'pip>=25.1'
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/has-%: .venv/has-app
	$(BIN)/pip install --quiet --group $*
	touch $@
